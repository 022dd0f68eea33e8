import * as z from 'zod';
import { AGENTS, DUTIES, MODELS, PRIORITIES, STATES, WORKFLOW_NAMES } from './vocabulary.ts';

// Most code imports only the types from here, so that quick commands never load zod.

const texts = z.array(z.string());
const count = z.int().nonnegative();
const commit = z.string().regex(/^[0-9a-f]{40,64}$/, 'expected a full commit id');
const runId = z.string().regex(/^TASK-\d+\.r\d+$/, 'expected an id such as TASK-001.r1');

const criterion = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.enum(['new', 'kept']),
  status: z.enum(['pending', 'proved', 'passed', 'failed', 'untested']),
  tests: texts,
  /** Why the status is no better than it is. */
  why: z.string().optional(),
  /** Written by a person, so no plan may drop it. */
  given: z.boolean().optional(),
});

const run = z.object({
  id: runId,
  /** The task or subtask that it works on. */
  item: z.string(),
  agent: z.enum(AGENTS),
  model: z.enum(MODELS),
  /** `ended`: it takes no more reports, but what it left in the worktree is still to be collected. */
  status: z.enum(['open', 'ended', 'settled']),
  /** Where its branch stood when it began. */
  commit,
  startedAt: z.string(),
  endedAt: z.string().optional(),
  retry: z.object({ cycle: count, reason: z.string() }).optional(),
  /** Absent where the run was closed without a usable report. */
  verdict: z.string().optional(),
  /** A person closed it, so its verdict, if any, has no effect. */
  voided: z.boolean().optional(),
  /** Of the report's bytes. */
  digest: z.string().optional(),
  parseErrors: count.optional(),
  tokens: count.optional(),
  costUsd: z.number().nonnegative().optional(),
});

/** Why work came back to an agent. */
const setback = z.object({
  reason: z.string(),
  /** The retry that it spent; absent where a person sent it back or granted fresh retries. */
  cycle: count.optional(),
  /** The evidence file that explains it. */
  evidence: z.string().optional(),
  conflict: z.object({ commit, files: texts }).optional(),
});

const stop = z.object({
  reason: z.string(),
  /** What a person should tell `resume --note`, where an answer is needed. */
  asks: z.string().optional(),
  /** Where `resume` sends the task, if not to where it stopped. */
  returnTo: z.enum(STATES).optional(),
  /** A prerequisite was cancelled, and only `resume` goes on without it. */
  orphaned: z.boolean().optional(),
  /** Findings of the secret scan that `resume` accepts. */
  secrets: texts.optional(),
});

const changedTest = z.object({ name: z.string(), reason: z.string() });

const pullRequest = z.object({
  url: z.string().nullable(),
  draft: z.boolean(),
  branch: z.string(),
  commit,
  /** Its last commit, and the one that the merge made. */
  merged: z.object({ head: commit, commit: commit.optional() }).optional(),
});

const origin = z.object({
  tracker: z.enum(['beads', 'taskmaster', 'backlog', 'constellation']),
  id: z.string(),
  /** Keeps apart two projects whose ids are equal. The first needs none. */
  project: z.string().optional(),
});

const item = z.object({
  title: z.string(),
  description: z.string(),
  state: z.enum(STATES),
  branch: z.string().nullable(),
  /** From the main checkout, so that a repository can be moved. */
  worktree: z.string().optional(),
  /** What its change is measured against: the newest commit of the base that the branch holds, or where a subtask was cut. */
  baseCommit: commit.optional(),
  /** The tip of the branch when the board last looked. */
  head: commit.optional(),
  /** Set while the board, not an agent, has the next move. */
  duty: z.enum(DUTIES).optional(),
  retries: z.partialRecord(z.enum(AGENTS), count).optional(),
  setback: setback.optional(),
  /** The tracker that it was taken from, and its id there. */
  origin: origin.optional(),
  /** The status that Beads was last told; `closing` where it refused to close. On a task, it marks the link. */
  told: z.enum(['open', 'in_progress', 'closing', 'closed']).optional(),
  /** Checksums of the fields as they were last imported, which tell a change in the tracker from one made here. */
  imported: z.record(z.string(), z.number()).optional(),
});

const subtask = item.extend({
  id: z.string().regex(/^TASK-\d+-\d+$/, 'expected an id such as TASK-001-01'),
  files: texts,
  criteria: texts,
  after: texts,
  given: z.boolean().optional(),
  priority: z.enum(PRIORITIES).optional(),
  /** A bug that was filed when that subtask escalated. Nobody works on it: it closes when that one is merged. */
  bugIn: z.string().optional(),
});

const task = item.extend({
  id: z.string().regex(/^TASK-\d+$/, 'expected an id such as TASK-001'),
  priority: z.enum(PRIORITIES),
  workflow: z.enum(WORKFLOW_NAMES),
  createdAt: z.string(),
  updatedAt: z.string(),
  criteria: z.array(criterion),
  subtasks: z.array(subtask),
  runs: z.array(run),
  /** The GitHub issue that it was made from. */
  issue: z.object({ number: count, url: z.string() }).optional(),
  after: texts.optional(),
  base: z.string().optional(),
  /** The prerequisite whose branch it is built on, in place of the base. */
  stackedOn: z.string().optional(),
  noTests: z.string().optional(),
  /** Grows with each decision of a person, which voids whatever the board was working out meanwhile. */
  epoch: count.optional(),
  lastSubtask: count.optional(),
  /** The run whose report holds the spec. */
  plan: runId.optional(),
  confidence: z.number().optional(),
  guards: texts.optional(),
  notes: texts.optional(),
  changedTests: z.array(changedTest).optional(),
  mapping: z.object({ tests: z.record(z.string(), texts), manual: z.record(z.string(), z.string()) }).optional(),
  /** The tester's tests are those that appeared between `since` and `commit`, and those that it named. */
  testerWork: z.object({ since: commit, commit, names: texts }).optional(),
  approval: z.object({ commit, changedTests: count }).optional(),
  /** The commit that passed the checks of the current stage. */
  checked: commit.optional(),
  /** The next approval reruns the checks, not the tester. */
  recheck: z.boolean().optional(),
  weakProofRetried: z.boolean().optional(),
  evidence: z.string().optional(),
  flaky: texts.optional(),
  acceptedSecrets: texts.optional(),
  /** What had been spent at the last `resume`; the caps count from there. */
  spentBefore: z.object({ runs: count, usd: z.number() }).optional(),
  stop: stop.optional(),
  cancelledIn: z.enum(STATES).optional(),
  pr: pullRequest.optional(),
  /** `sync` took it out of human-test, and no agent or person has acted since, so it is still followed. */
  reopened: z.boolean().optional(),
  /** The branch holds commits of a person's. */
  amended: z.boolean().optional(),
  /** The record of the failed checks and review comments that are being answered. */
  feedback: z.string().optional(),
  /** Keys of the checks and comments that have gone to an agent. */
  relayed: texts.optional(),
});

export const boardSchema = z.object({ version: z.literal(1), revision: count.optional(), tasks: z.array(task) });

export type Board = z.infer<typeof boardSchema>;
export type Task = z.infer<typeof task>;
export type Subtask = z.infer<typeof subtask>;
export type Item = Task | Subtask;
export type Origin = z.infer<typeof origin>;
export type Run = z.infer<typeof run>;
export type Criterion = z.infer<typeof criterion>;
export type Setback = z.infer<typeof setback>;
export type Stop = z.infer<typeof stop>;
export type ChangedTest = z.infer<typeof changedTest>;
export type Mapping = NonNullable<Task['mapping']>;
export type PullRequest = NonNullable<Task['pr']>;
