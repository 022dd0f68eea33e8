import type { Model } from '../core/vocabulary.ts';

/** What the settings say about one runner. */
export interface RunnerSettings {
  /** For a built-in runner, what starts its CLI; for any other, the whole command. */
  command?: string[];
  models?: Partial<Record<Model, string>>;
  /** Further shell commands that agents who write may run. */
  allow?: string[];
  /** Added to the CLI's arguments. */
  args?: string[];
}

/** One run, as far as a runner needs to know it. */
export interface Launch {
  cwd: string;
  model: Model;
  /** It may edit its worktree and run `commands`. Otherwise it only reads. */
  writes: boolean;
  /** Shell lines that it may run, with any further arguments: the set-up, the tests and `verify`. */
  commands: string[];
  /** Commands that only read, which it may run even if it does not write. */
  lookups?: string[];
  /** Folders in which those commands take a lock. */
  lockedByLookups?: string[];
  /** Folders outside the worktree that hold what its prompt points to, such as whole reports. */
  readable: string[];
  /** A folder outside the worktree for its draft report and for the runner's own files. It exists. */
  scratch: string;
  /** Folders that `verify` writes to. They matter where the CLI confines commands, not only edits. */
  writtenByVerify: string[];
  /** What is left of the task's budget. */
  usd: number;
}

/** A process that takes the prompt on stdin. */
export interface Invocation {
  command: [string, ...string[]];
  env?: Record<string, string>;
}

export interface Output {
  exitCode: number | null;
  /** The last few megabytes of each; the first line may be cut. */
  stdout: string;
  stderr: string;
}

export type Ending = { tokens?: number; costUsd?: number } & (
  | { kind: 'report'; text: string }
  | { kind: 'rate-limit' | 'failure'; cause: string }
  /** Trying again cannot help: a bad key, no credit, an unknown model. */
  | { kind: 'refusal'; cause: string; hint: string }
);

export interface Runner {
  /** Throws `Blocked`, with the fix, where the CLI is not installed or not logged in. Calls no model. */
  requireReady(cwd: string): Promise<void>;
  invocation(launch: Launch): Invocation;
  read(output: Output): Ending;
}
