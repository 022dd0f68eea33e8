import { HARNESSES, HOOK_EVENTS } from '../../messages/harness.ts';
import { appended, positiveNumber, someText, wholeNumber } from '../arguments.ts';
import { tell } from '../output.ts';
import type { Declare } from './declare.ts';

const AGENT = ['--agent <name>', "the agent's name (default: its harness's)"] as const;
const SERVER = ['--server <url>', 'use this server (or set CONSTELLATION_SERVER), with CONSTELLATION_TOKEN'] as const;
const AFTER = ['--after <id>', 'read on from this message; 0 is the start', wholeNumber] as const;
const LIMIT = ['--limit <count>', 'at most this many (default 20, at most 100)', positiveNumber] as const;
const DATA = ['--data <folder>', 'keep workspaces and tokens here, not in the repository', someText] as const;

export function declareMessageCommands(command: Declare): void {
  const talking: Declare = (...declaration) => command(...declaration).option(...SERVER);
  declareForPeople(talking);
  declareForHarnesses(talking);
  declareServer(command);
}

function declareForPeople(command: Declare): void {
  command('say <text...>', 'Post a message as a person', () => import('../commands/say.ts'), 'A text of - is stdin.')
    .option('--channel <channel>', 'post in this channel')
    .option('--to <name>', 'or write to one agent')
    .option('--reply-to <id>', 'answer this message; alone, it answers in the same place', positiveNumber)
    .option('--decision', 'mark it as a decision, which later sessions are told');
  command('channels', 'List the channels', () => import('../commands/channels.ts'));
  command('channel <name>', "Read a channel's newest messages", () => import('../commands/channel.ts'))
    .option(...AFTER)
    .option('--before <id>', 'read what came before this message', positiveNumber)
    .option(...LIMIT);
  command('inbox [name]', "Read your unread messages, or an agent's", () => import('../commands/inbox.ts'))
    .option(...AFTER)
    .option(...LIMIT)
    .option('--mark-read', 'dismiss those of your own that are shown');
}

function declareForHarnesses(command: Declare): void {
  command('mcp', 'Serve the message tools over stdio', () => import('../commands/mcp.ts')).option(...AGENT);
  command(
    'hook <event>',
    "Answer a harness's hook",
    () => import('../commands/hook.ts'),
    `Reads its JSON on stdin, and always exits with 0. Events: ${HOOK_EVENTS.join(', ')}.`,
  )
    .option(...AGENT)
    .option('--harness <name>', HARNESSES.join(', '), 'claude')
    // To a harness, the exit code of a usage error means "do not stop".
    .exitOverride((error) => {
      if (error.exitCode !== 0) tell(error.message);
      throw Object.assign(error, { exitCode: 0 });
    });
}

function declareServer(command: Declare): void {
  command(
    'serve',
    'Share messages with other machines, over HTTP',
    () => import('../commands/serve.ts'),
    'Each caller needs a token: see `token`.',
  )
    .option('--port <number>', 'listen here; 0 takes a free one', wholeNumber, 7420)
    .option('--host <address>', 'listen on this address (default: loopback)', someText)
    .option('--allow-host <name>', 'also answer to this host name; repeatable', appended)
    .option(...DATA);
  command(
    'token <action> [name]',
    "Issue, list or revoke the server's tokens",
    () => import('../commands/token.ts'),
    'Actions: `issue NAME`, `list`, `revoke ID` and `revoke NAME`.',
  )
    .option('--workspace <name>', "the workspace that it opens (default: the repository's own)")
    .option('--person', 'issue it to a person, for `say`')
    .option(...DATA);
}
