import { listFiles } from './diffs.ts';
import { type GitOptions, git } from './git.ts';
import { type Change, type Status, sortChanges } from './status.ts';
import { isMerging, type Worktree } from './worktree-state.ts';

/** Makes the index hold the work and nothing else. Returns whether there was any work. */
export async function stage(
  { folder, leftOut }: Pick<Worktree, 'folder' | 'leftOut'>,
  status: Status,
  options: GitOptions = {},
): Promise<boolean> {
  const { work, other } = sortChanges(folder, status.changes, leftOut);
  const apply = async (args: string[], changes: Change[]): Promise<void> => {
    const input = changes.map(({ path }) => `${path}\0`).join('');
    if (input) await git(folder, args, { input, env: { ...options.env, GIT_LITERAL_PATHSPECS: '1' } });
  };
  const indexed = other.filter(({ kind }) => kind !== 'untracked');
  // What a merge brings in was committed by someone on purpose.
  const incoming = new Set(indexed.length > 0 && isMerging(folder) ? await listFiles(folder, 'MERGE_HEAD') : []);
  await apply(
    ['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'],
    indexed.filter(({ path }) => !incoming.has(path)),
  );
  await apply(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], work);
  return work.length > 0;
}
