import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Output } from '../../../messages/operations.ts';
import { useLive, usePolling } from '../live.ts';
import { Panel } from '../parts/content.tsx';
import { Blank, Unavailable } from '../parts/feedback.tsx';
import { href, type Route, useTitle } from '../route.ts';
import { number } from '../words.ts';
import { Composer, Conversation } from './conversation.tsx';

export function Channels({ route: { query } }: { route: Route }): JSX.Element {
  const { after } = query;
  const answer = useLive<Output<'list_channels'>>('/channels', { after });
  // Chosen once, or a new channel could take its place under someone who is typing.
  const usual = useRef<string | undefined>(undefined);
  usePolling();
  useTitle('Channels');
  if (!answer?.data) return <Unavailable answer={answer} />;
  const { channels, more } = answer.data;
  usual.current ??= channels[0]?.name;
  const channel = query.channel ?? usual.current;
  if (!channel) return <NoChannels />;
  return (
    <div class="narrow side-by-side">
      <Panel title="Channels">
        <nav class="menu" aria-label="Channels">
          {channels.map(({ name, messages }) => (
            <a
              key={name}
              class="row"
              href={href(['channels'], { after, channel: name })}
              aria-current={name === channel ? 'page' : undefined}
              data-stop
            >
              # {name} <span class="count end">{number(messages)}</span>
            </a>
          ))}
          {more && (
            <a class="row link" href={href(['channels'], { after: channels.at(-1)?.name, channel })}>
              More channels
            </a>
          )}
        </nav>
      </Panel>
      <Conversation key={channel} channel={channel} query={query} />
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
      <Composer channel="general" />
    </div>
  );
}
