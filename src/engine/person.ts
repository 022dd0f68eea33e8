import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findCheckout, WORKTREE_NOTES } from '../store/locate.ts';
import { Blocked } from '../system/errors.ts';

/** Keeps an agent from lifting its own stop or accepting its own work by mistake. */
export function requirePerson(command: string): void {
  const gitDir = findCheckout(process.cwd())?.gitDir;
  if (!process.env.CONSTELLATION_RUN && !(gitDir && existsSync(join(gitDir, WORKTREE_NOTES)))) return;
  throw new Blocked(
    `\`${command}\` is a person's decision, and is refused inside a run or a task's worktree.`,
    'An agent reports BLOCKED instead. A person runs the command from their own checkout.',
  );
}
