import { setTimeout as sleep } from 'node:timers/promises';
import { git } from '../../git/git.ts';
import { looseCommit, resolveCommit } from '../../git/history.ts';
import { findGitHubRemote, type GitHubRemote, SILENCE_MS } from '../../git/remote.ts';
import { STATE_KEY } from '../../install/workflow.ts';
import { Blocked } from '../../system/errors.ts';
import { type Keys, seal, takeKeys, unseal } from './sealing.ts';

// An issue's files lie sealed under a ref of the repository, which is no branch and which a clone does not fetch.
// A cache or an artifact would expire, and a job that a label starts may not write to the cache at all.

export interface Vault {
  root: string;
  remote: GitHubRemote;
  issue: number;
  ref: string;
  keys: Keys;
}

export type Files = Map<string, Buffer>;

const MOST_PUSHES = 3;
const PAUSE_MS = 1000;

export async function openVault(root: string, issue: number): Promise<Vault> {
  const keys = takeKeys();
  const remote = await findGitHubRemote(root);
  if (!remote) throw new Blocked('This clone has no GitHub remote.', 'Run it in a clone of the GitHub repository.');
  return { root, remote, issue, ref: `refs/constellation/state/issue-${issue}`, keys };
}

/** Null only where the remote says that nothing was saved: an outage must not pass for a fresh start. */
export async function fetchFiles({ root, remote, issue, ref, keys }: Vault): Promise<Files | null> {
  const network = { silenceMs: SILENCE_MS };
  if (!(await git(root, ['ls-remote', remote.name, ref], network))) return null;
  await git(root, ['fetch', '--no-tags', remote.name, `${ref}:${ref}`], network);
  const files: Files = new Map();
  for (const name of (await git(root, ['ls-tree', '--name-only', ref])).split('\n')) {
    const content = unseal(keys, `${issue}/${name}`, await git(root, ['cat-file', 'blob', `${ref}:${name}`]));
    if (!content) {
      throw new Blocked(
        `The saved state of issue ${issue} does not open with this ${STATE_KEY}.`,
        `Set the key that it was saved with, or give the state up: \`git push ${remote.name} --delete ${ref}\`.`,
      );
    }
    files.set(name, content);
  }
  return files;
}

/** Adds a commit to the ref. Never forced, so a clone that is behind cannot undo another's work. */
export async function pushFiles({ root, remote, issue, ref, keys }: Vault, files: Files): Promise<void> {
  const entries: string[] = [];
  for (const [name, content] of files) {
    const blob = await git(root, ['hash-object', '-w', '--stdin'], { input: seal(keys, `${issue}/${name}`, content) });
    entries.push(`100644 blob ${blob}\t${name}\n`);
  }
  const tree = await git(root, ['mktree'], { input: entries.join('') });
  const parent = await resolveCommit(root, ref);
  // Noted before the push, so that the next save builds on it however this one ends.
  await git(root, ['update-ref', ref, await looseCommit(root, tree, parent ? [parent] : [], 'Save the state')]);
  for (let pushes = 1; ; pushes++) {
    try {
      await git(root, ['push', '--no-follow-tags', remote.name, `${ref}:${ref}`], { silenceMs: SILENCE_MS });
      return;
    } catch (error) {
      // After a job's last save its machine is gone, so one dropped connection must not decide.
      if (pushes === MOST_PUSHES) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
