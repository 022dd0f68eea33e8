import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { clip } from '../core/phrases.ts';
import { oneLine } from '../render/escape.ts';
import { childEnvironment } from '../system/environment.ts';
import { Blocked, InputError } from '../system/errors.ts';
import { beadsIssue } from './beads-issue.ts';

// No shell is involved. An id follows `--`, and text is joined to its flag or sent on stdin, so neither reads as a flag.

const liveIssue = beadsIssue.extend({
  assignee: z.string().nullish(),
  defer_until: z.string().nullish(),
  external_ref: z.string().nullish(),
});
const blockedIssue = z.object({ id: z.string(), blocked_by: z.array(z.string()).nullish() });
const envelope = z.object({ schema_version: z.unknown(), data: z.json() });
const failure = z.object({ error: z.string() });

export type LiveIssue = z.infer<typeof liveIssue>;

export interface Bug {
  parent: string;
  title: string;
  description: string;
  /** Comes back as `external_ref`. */
  reference: string;
}

const TIMEOUT_SECONDS = 60;
const LONGEST_CAUSE = 500;
/** Beads allows a title 500 bytes, and a character takes up to three. */
const LONGEST_TITLE = 160;
/** A cap on rows would fail a long listing, and an automatic export would change files of the user's checkout. */
const OVERRIDES = { BEADS_MAX_ROWS: undefined, BD_EXPORT_AUTO: 'false', NO_COLOR: '1' };

/** bd ran, and said no. */
export class BdRefusal extends Blocked {}

export async function showIssue(root: string, id: string): Promise<LiveIssue> {
  const hint = 'Name a Beads feature by its whole id (`bd list` shows them), or a task such as TASK-001.';
  const [issue] = await bd(root, liveIssue, ['show', '--', id]).catch((error: unknown) => {
    if (error instanceof BdRefusal && /no issues? found/i.test(error.message)) return [];
    throw error;
  });
  if (issue?.id === id) return issue;
  // bd also answers to the beginning of an id, so a slip of the finger could start work on another feature.
  throw new InputError(`Beads has no issue "${id}".`, issue ? `Did you mean ${issue.id}?` : hint);
}

/** Closed ones too. `--parent` gives one level only, so a whole tree would take a call for each of its issues. */
export function listIssues(root: string): Promise<LiveIssue[]> {
  return bd(root, liveIssue, ['list', '--all', '--limit=0']);
}

/** What blocks each blocked issue, by Beads' own rules for its many kinds of edge. */
export async function listBlockers(root: string): Promise<Map<string, string[]>> {
  const blocked = await bd(root, blockedIssue, ['blocked']);
  return new Map(blocked.map(({ id, blocked_by }) => [id, blocked_by ?? []]));
}

export async function setStatus(root: string, id: string, status: 'open' | 'in_progress'): Promise<void> {
  await bd(root, z.unknown(), ['update', `--status=${status}`, '--', id]);
}

export async function closeIssue(root: string, id: string, reason: string): Promise<void> {
  await bd(root, z.unknown(), ['close', `--reason=${reason}`, '--', id]);
}

export async function createBug(root: string, { parent, title, description, reference }: Bug): Promise<LiveIssue> {
  const fields = [
    `--parent=${parent}`,
    `--title=${clip(oneLine(title), LONGEST_TITLE)}`,
    `--external-ref=${reference}`,
  ];
  const [bug] = await bd(
    root,
    liveIssue,
    ['create', '--type=bug', '--priority=0', ...fields, '--body-file=-'],
    description,
  );
  if (!bug) throw unreadable('create', '');
  return bug;
}

/** The folder of the embedded database, if there is one. Even `bd show` takes a lock in it. */
export function databaseFolders(root: string): string[] {
  return [join(root, '.beads', 'embeddeddolt')].filter(existsSync);
}

async function bd<Row>(
  root: string,
  row: z.ZodType<Row>,
  [verb, ...args]: [string, ...string[]],
  input = '',
): Promise<Row[]> {
  const result = await execa('bd', [verb, '--json', ...args], {
    cwd: root,
    env: { ...childEnvironment(), ...OVERRIDES },
    extendEnv: false,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: TIMEOUT_SECONDS * 1000,
    reject: false,
  });
  if (result.code === 'ENOENT') {
    throw new Blocked(
      'Beads (bd) is not installed, or not on PATH.',
      'Install it with `brew install beads` or `npm install -g @beads/bd`; see https://github.com/gastownhall/beads.',
    );
  }
  if (result.timedOut) {
    throw new Blocked(
      `bd ${verb} gave no answer within ${TIMEOUT_SECONDS} s.`,
      'Another bd may be holding its database. Let that finish, then run the same command again.',
    );
  }
  const answer = unwrap(result.stdout);
  if (result.failed) {
    const cause = failure.safeParse(answer).data?.error || result.stderr || result.code || result.signal;
    throw new BdRefusal(
      `bd ${verb} failed: ${clip(oneLine(cause || `exit code ${result.exitCode}`), LONGEST_CAUSE)}`,
      `See that bd works in ${root} (\`bd where\` shows its database), then run the same command again.`,
    );
  }
  const rows = z.array(row).safeParse(answer === null ? [] : [answer].flat());
  if (answer === undefined || !rows.success) throw unreadable(verb, result.stdout);
  return rows.data;
}

/** The JSON, with or without the envelope that bd can be set to put around it. Undefined where it is no JSON. */
function unwrap(stdout: string): unknown {
  try {
    const json: unknown = JSON.parse(stdout);
    const wrapped = envelope.safeParse(json);
    return wrapped.success ? wrapped.data.data : json;
  } catch {
    return undefined;
  }
}

function unreadable(verb: string, stdout: string): Blocked {
  return new Blocked(
    `bd ${verb} gave an answer that cannot be read: ${clip(oneLine(stdout), LONGEST_CAUSE) || 'it was empty'}`,
    'Check that `bd version` shows Beads 1.0 or later.',
  );
}
