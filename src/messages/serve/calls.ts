import * as z from 'zod';
import { Blocked } from '../../system/errors.ts';
import type { Caller } from '../caller.ts';
import { MOST_FILES } from '../limits.ts';
import { ARGUMENTS, parseArguments } from '../mcp/tools.ts';
import type { Link, Operation } from '../operations.ts';
import type { Grant } from './tokens.ts';

const nothing = z.strictObject({});
const sharedFile = z.strictObject({ path: z.string().max(4096), content: z.string() });

const INPUTS = {
  ...ARGUMENTS,
  read_channel: ARGUMENTS.read_channel.omit({ newest: true }),
  send_message: ARGUMENTS.send_message.extend({ once: z.string().max(100).optional() }),
  // One more than a caller may name, for the task.
  share_context: ARGUMENTS.share_context
    .omit({ task: true })
    .extend({ files: z.array(sharedFile).max(MOST_FILES + 1) }),
  read_inbox: ARGUMENTS.check_inbox.extend({ name: z.undefined('a token opens only its own inbox').optional() }),
  start_session: z.strictObject({ channel: z.string().optional() }),
  surface: nothing,
  end_session: nothing,
  heartbeat: nothing,
  leave: nothing,
} satisfies Record<Operation, z.ZodObject>;

const CALL = z.object({
  operation: z.enum(Object.keys(INPUTS) as Operation[]),
  input: z.looseObject({}),
  kind: z.enum(['agent', 'person', 'board']),
  session: z.string().optional(),
  loose: z.boolean().optional(),
});

/** Answers `mcp`, `hook` or a terminal command on another machine, as whoever the token names. */
export async function answerCall(link: Link, grant: Grant, body: object, signal: AbortSignal): Promise<unknown> {
  const { operation, input, kind, session, loose } = parseArguments(CALL, body);
  if (kind === 'agent' || (kind === 'person' && operation === 'send_message')) requireKind(grant, kind);
  return link({ ...grant, session, loose }, operation, parseArguments(INPUTS[operation], input), signal);
}

/** A person's post lifts the loop cap, so neither may pass for the other. */
export function requireKind(grant: Grant, kind: Caller['kind']): void {
  if (grant.kind === kind) return;
  throw kind === 'person'
    ? new Blocked("This is an agent's token.", 'A person needs one from `constellation token issue NAME --person`.')
    : new Blocked("This is a person's token.", 'An agent needs one from `constellation token issue NAME`.');
}
