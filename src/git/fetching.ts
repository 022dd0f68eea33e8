import type { Place } from '../store/locate.ts';
import { gitFailure, tryGit } from './git.ts';
import { resolveCommit } from './history.ts';
import { SILENCE_MS } from './remote.ts';
import { inTurn } from './turns.ts';

const FETCH = ['fetch', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];

/** Fetches what the user's own fetch would, and the board's branches, which a single-branch clone leaves out. */
export function fetchBranches(place: Place, remote: string): Promise<void> {
  const ours = `remote.${remote}.fetch=+refs/heads/constellation/*:refs/remotes/${remote}/constellation/*`;
  return fetchInTurn(place, ['-c', ours, ...FETCH, remote]);
}

/** GitHub keeps a pull request's last commit after its branch is deleted. Nothing depends on getting it. */
export async function fetchPullRequest(place: Place, remote: string, number: number, head: string): Promise<void> {
  if (await resolveCommit(place.root, head)) return;
  const refspec = `+refs/pull/${number}/head:refs/constellation/pull/${number}`;
  await fetchInTurn(place, [...FETCH, remote, refspec]).catch(() => {});
}

/** The tip of a remote's branch, as last fetched. */
export function fetchedTip(root: string, remote: string, branch: string): Promise<string | null> {
  return resolveCommit(root, `refs/remotes/${remote}/${branch}`);
}

/** Two fetches at once race for the same refs. */
function fetchInTurn(place: Place, args: string[]): Promise<void> {
  const { root } = place;
  return inTurn(place, 'fetch', async () => {
    const result = await tryGit(root, args, { silenceMs: SILENCE_MS });
    if (result.exitCode !== 0) throw gitFailure(root, FETCH, result);
  });
}
