import { basename } from 'node:path';
import { git, tryGit } from './git.ts';
import { asideRef } from './history.ts';

const KEPT_ANYWAY = ['--branches', '--tags', '--remotes', '--glob=refs/constellation'];

/**
 * Sets aside the commits that were made in a worktree and that no ref holds, such as those left on a detached HEAD:
 * its reflog goes when it does. `gitDir` is the worktree's own git folder, which is all that has to be left of it.
 */
export async function keepLeftBehind(root: string, gitDir: string): Promise<void> {
  const name = basename(gitDir);
  const head = `worktrees/${name}/HEAD`;
  const { stdout: visited } = await tryGit(root, ['rev-list', '--walk-reflogs', head, '--']);
  const input = `${head}\n${visited}\n`;
  const lost = await git(root, ['rev-list', '--ignore-missing', '--parents', '--stdin', '--not', ...KEPT_ANYWAY], {
    input,
  });
  const lines = lost ? lost.split('\n').map((line) => line.split(' ')) : [];
  const parents = new Set(lines.flatMap((ids) => ids.slice(1)));
  for (const [tip = ''] of lines.filter(([id = '']) => !parents.has(id)))
    await git(root, ['update-ref', asideRef(`${name}.${tip.slice(0, 12)}`), tip]);
}
