import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { clip, some } from '../../core/phrases.ts';
import { InputError } from '../../system/errors.ts';
import { MOST_FILES, PAGE } from '../limits.ts';
import type { ToolName } from '../operations.ts';

export const PREFIX = 'constellation_v1_';

/** Models often put a number in quotes. */
const quotable = (number: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value), number);

const id = quotable(z.int().min(1));
const limit = id.optional();
const after = quotable(z.int().min(0)).optional();
const seconds = quotable(z.number().min(0)).optional();
const word = z.string().optional();
const flag = z.boolean().optional();

/** Strict, so that a misspelt `reply_to` is an error and not an answer that never arrives. */
export const ARGUMENTS = {
  check_inbox: z.strictObject({ limit, after }),
  mark_read: z.strictObject({ ids: z.array(id).max(10 * PAGE.most) }),
  list_channels: z.strictObject({ after: word }),
  read_channel: z.strictObject({ channel: z.string(), after, limit, newest: flag, before: id.optional() }),
  send_message: z.strictObject({
    channel: word,
    to: word,
    text: z.string(),
    reply_to: id.optional(),
    await_reply: flag,
    decision: flag,
  }),
  await_replies: z.strictObject({ message_id: id, timeout_seconds: seconds, after }),
  list_agents: z.strictObject({ after: word }),
  share_context: z.strictObject({
    title: z.string(),
    summary: z.string(),
    files: z.array(z.string()).max(MOST_FILES).optional(),
    task: word,
  }),
  fetch_context: z.strictObject({ id, page: id.optional() }),
  search_workspace: z.strictObject({ query: z.string(), limit, before: id.optional() }),
  update_agent: z.strictObject({ name: word, description: word }),
  update_session: z.strictObject({ doing: z.string(), blocked_on: word }),
} satisfies Record<ToolName, z.ZodObject>;

const DESCRIPTIONS: Record<ToolName, string> = {
  check_inbox: 'Your unread direct messages, mentions and replies, oldest first.',
  mark_read: 'Dismiss inbox items by id. Replying to one dismisses it too.',
  list_channels: 'The channels, and which you have joined.',
  read_channel:
    'A channel from its start: while `more`, pass the last id as `after`. Or its `newest` messages, then those `before` an id.',
  send_message:
    'Post to a `channel` (@name mentions) or `to` one agent. To answer, give `reply_to`. `await_reply` marks a question: then call await_replies. `decision` marks one for later sessions.',
  await_replies: 'Wait up to 50 s for replies to a message. `after` skips replies up to that id.',
  list_agents: 'Who is here, their channels, what they are doing and whether they are reachable.',
  share_context:
    'Publish a bundle to pick work up from, then send its id. `files` are paths in the repository. `task` adds the spec, criteria, branch and findings of a board task.',
  fetch_context: 'Read a bundle, a page at a time.',
  search_workspace: 'Excerpts of messages, decisions and bundle summaries that hold every word, newest first.',
  update_agent: 'Change your name or description.',
  update_session: 'Say in a line what this session is doing, and what blocks it.',
};

const READ_ONLY: ToolName[] = [
  'check_inbox',
  'list_channels',
  'read_channel',
  'list_agents',
  'fetch_context',
  'search_workspace',
];

export function listTools(): Tool[] {
  return (Object.keys(ARGUMENTS) as ToolName[]).map((name) => {
    const { $schema: _, ...inputSchema } = z.toJSONSchema(ARGUMENTS[name], {
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    return {
      name: PREFIX + name,
      description: DESCRIPTIONS[name],
      inputSchema: inputSchema as Tool['inputSchema'],
      // Without one of these two, Codex refuses a tool when nobody is there to approve it.
      annotations: READ_ONLY.includes(name) ? { readOnlyHint: true } : { destructiveHint: false, openWorldHint: false },
    };
  });
}

/** A null counts as left out, as some models write it. */
export function parseArguments<Shape extends z.ZodObject>(schema: Shape, given: object = {}): z.output<Shape> {
  const { data, error } = schema.safeParse(
    Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
  );
  if (data) return data;
  const problems = (error?.issues ?? []).map(({ path, message }) => clip([...path, message].join(': '), 200));
  throw new InputError(`${some(problems, 3, '; ')}.`, `The arguments are: ${Object.keys(schema.shape).join(', ')}.`);
}
