import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { BOARD } from '../../../messages/caller.ts';
import { LONGEST } from '../../../messages/limits.ts';
import type { Output } from '../../../messages/operations.ts';
import type { Message } from '../../../messages/store/messages.ts';
import { announceChange, useLive } from '../live.ts';
import { Panel } from '../parts/content.tsx';
import { Snippets, Unavailable } from '../parts/feedback.tsx';
import { Field, Form } from '../parts/form.tsx';
import { href, type Route } from '../route.ts';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface PostProps {
  message: Message;
  isAnswered: boolean;
  onReply: () => void;
}

interface ComposerProps {
  channel: string;
  replyTo?: Message;
  onSent?: () => void;
}

export function Conversation({ channel, query }: { channel: string; query: Route['query'] }): JSX.Element {
  const answer = useLive<Output<'read_channel'>>('/messages', { channel, before: query.before });
  const [replyTo, setReplyTo] = useState<Message>();
  const jump = (label: string, before?: number): JSX.Element => (
    <a class="rest link small" href={href(['channels'], { ...query, channel, before })}>
      {label}
    </a>
  );
  const post = (message: Message): JSX.Element => {
    const isAnswered = message.id === replyTo?.id;
    return (
      <Post
        key={message.id}
        message={message}
        isAnswered={isAnswered}
        onReply={() => setReplyTo(isAnswered ? undefined : message)}
      />
    );
  };
  return (
    <Panel title={`# ${channel}`}>
      {answer?.data ? (
        <div class="messages" role="log">
          <div>
            {answer.data.more && jump('Earlier messages', answer.data.messages[0]?.id)}
            {answer.data.messages.map(post)}
            {query.before && jump('Back to the newest')}
          </div>
        </div>
      ) : (
        <Unavailable answer={answer} />
      )}
      <Composer channel={channel} replyTo={replyTo} onSent={() => setReplyTo(undefined)} />
    </Panel>
  );
}

export function Composer({ channel, replyTo, onSent }: ComposerProps): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => replyTo && field.current?.focus(), [replyTo]);
  const sent = (): void => {
    onSent?.();
    announceChange();
  };
  return (
    <div class="composer padded">
      <Form path="/messages" body={({ text }) => ({ channel, text, reply_to: replyTo?.id })} onDone={sent}>
        <div class="row">
          <Field
            label={replyTo ? `Reply to ${replyTo.from}` : `Message to #${channel}`}
            help="@name reaches an agent's inbox"
          >
            <textarea ref={field} name="text" rows={2} required maxLength={LONGEST.message} />
          </Field>
          <button type="submit" class="button solid accent">
            Send
          </button>
        </div>
      </Form>
    </div>
  );
}

function Post({
  message: { id, from, person, at, kind, reply_to, text },
  isAnswered,
  onReply,
}: PostProps): JSX.Element {
  const tone = person ? 'good' : from === BOARD.name ? 'neutral' : 'accent';
  return (
    <article class="message">
      <span class={`badge ${tone}`} aria-hidden="true">
        {from[0]}
      </span>
      <div>
        <p class="row">
          <strong>{from}</strong>
          {kind && <span class="chip info">{kind}</span>}
          <span class="soft small">
            {WHEN.format(new Date(at))} · no. {id}
            {reply_to && `, in reply to no. ${reply_to}`}
          </span>
          <button type="button" class="button quiet end" onClick={onReply}>
            {isAnswered ? 'Cancel the reply' : 'Reply'}
          </button>
        </p>
        <p class="lines">
          <Snippets text={text} />
        </p>
      </div>
    </article>
  );
}
