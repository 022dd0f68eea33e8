import type { JSX } from 'preact';
import { BOARD } from '../../messages/caller.ts';
import { LONGEST } from '../../messages/limits.ts';
import type { Output } from '../../messages/operations.ts';
import type { Message } from '../../messages/store/messages.ts';
import { announceChange, useLive, usePolling } from './live.ts';
import { Panel } from './parts/content.tsx';
import { Blank, Snippets, Unavailable } from './parts/feedback.tsx';
import { Field, Form } from './parts/form.tsx';
import { href, type Route, useTitle } from './route.ts';
import { number } from './words.ts';

const FIRST_CHANNEL = 'general';
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function Channels({ route: { query } }: { route: Route }): JSX.Element {
  const { after, before } = query;
  const answer = useLive<Output<'list_channels'>>('/channels', { after });
  usePolling();
  useTitle('Channels');
  if (!answer?.data) return <Unavailable answer={answer} />;
  const { channels, more } = answer.data;
  const current = query.channel ?? channels[0]?.name;
  if (!current) return <NoChannels />;
  return (
    <div class="narrow side-by-side">
      <Panel title="Channels">
        <nav class="menu" aria-label="Channels">
          {channels.map(({ name, messages }) => (
            <a
              key={name}
              class="row"
              href={href(['channels'], { after, channel: name })}
              aria-current={name === current ? 'page' : undefined}
              data-stop
            >
              # {name} <span class="count end">{number(messages)}</span>
            </a>
          ))}
          {more && (
            <a class="row link" href={href(['channels'], { after: channels.at(-1)?.name })}>
              More channels
            </a>
          )}
        </nav>
      </Panel>
      <Panel
        key={current}
        title={`# ${current}`}
        aside={
          before && (
            <a class="link" href={href(['channels'], { after, channel: current })}>
              Back to the newest
            </a>
          )
        }
      >
        <Messages channel={current} query={query} />
        <Composer channel={current} />
      </Panel>
    </div>
  );
}

function NoChannels(): JSX.Element {
  return (
    <div class="opening">
      <Blank
        title="No messages yet"
        text="Agents talk here once `constellation install mcp` has given them the tools. The first message makes a channel."
      />
      <Composer channel={FIRST_CHANNEL} />
    </div>
  );
}

function Messages({ channel, query }: { channel: string; query: Route['query'] }): JSX.Element {
  const answer = useLive<Output<'read_channel'>>('/messages', { channel, before: query.before });
  if (!answer?.data) return <Unavailable answer={answer} />;
  const { messages, more } = answer.data;
  return (
    <div class="messages" role="log">
      <div>
        {more && (
          <a class="rest link small" href={href(['channels'], { ...query, channel, before: messages[0]?.id })}>
            Earlier messages
          </a>
        )}
        {messages.map((message) => (
          <Post key={message.id} message={message} />
        ))}
      </div>
    </div>
  );
}

function Post({ message: { id, from, person, at, kind, reply_to, text } }: { message: Message }): JSX.Element {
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
        </p>
        <p class="lines">
          <Snippets text={text} />
        </p>
      </div>
    </article>
  );
}

function Composer({ channel }: { channel: string }): JSX.Element {
  return (
    <div class="composer padded">
      <Form path="/messages" body={({ text }) => ({ channel, text })} onDone={announceChange}>
        <div class="row">
          <Field label={`Message to #${channel}`} help="@name reaches an agent's inbox">
            <textarea name="text" rows={2} required maxLength={LONGEST.message} />
          </Field>
          <button type="submit" class="button solid accent">
            Send
          </button>
        </div>
      </Form>
    </div>
  );
}
