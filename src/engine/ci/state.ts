import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Board, Task } from '../../core/schema.ts';
import { parseBoard } from '../../store/format.ts';
import { serializeBoard } from '../../store/lines.ts';
import type { Place } from '../../store/locate.ts';
import { withBoardLock } from '../../store/locking.ts';
import { hasSpare, readBoard } from '../../store/read.ts';
import { recordFile } from '../../store/records.ts';
import { writeBoard } from '../../store/write.ts';
import { Blocked } from '../../system/errors.ts';
import { readIfPresent, writeDurably } from '../../system/files.ts';
import { withLock } from '../../system/lock.ts';
import { type Context, makeContext } from '../context.ts';
import { init } from '../init.ts';
import { packCommits, unpackCommits } from './commits.ts';
import { type Files, fetchFiles, pushFiles, type Vault } from './vault.ts';

// Each issue has a board of its own, with one task, so that jobs for different issues share nothing.

const BOARD = 'board';
const BUNDLE = 'bundle';
const TIPS = 'tips';
const RECORD = 'record.';
/** Locks, and the files of checks under way, which belong to one machine. */
const LOCAL_RECORD = /\.lock(\.holder)?$|^job[.-]/;
const SAVE_PATIENCE_MS = 120_000;

/** Gives a fresh clone the issue's board, records, branches and worktrees, or an empty board where none was saved. */
export async function restoreState(place: Place, vault: Vault, progress: Context['progress']): Promise<Context> {
  const hasBoard = existsSync(place.boardFile) || hasSpare(place);
  if (hasBoard && (await readBoard(place)).tasks.length > 0) {
    throw new Blocked(
      `${place.root} has tasks already, which the saved board would replace.`,
      'Use a fresh clone. A self-hosted runner must start each job with an empty workspace.',
    );
  }
  const files = await fetchFiles(vault);
  await init(place);
  const context = makeContext(place, progress);
  if (!files) return context;

  const board = await parseBoard(files.get(BOARD) ?? Buffer.alloc(0));
  const task = taskOf(board, vault.issue);
  const [bundle, tips] = [files.get(BUNDLE), files.get(TIPS)];
  if (task && bundle && tips) await unpackCommits(context, task, { bundle, tips });
  for (const [name, content] of files) {
    if (task && name.startsWith(RECORD)) writeDurably(recordFile(place, task, name.slice(RECORD.length)), content);
  }
  // Last, so that a restore that fails half-way leaves no task to be saved over the good state.
  await withBoardLock(place, async () => writeBoard(place, board));
  return context;
}

export function saveState(context: Context, vault: Vault): Promise<void> {
  const { place } = context;
  return withLock(join(place.stateDir, 'saving.lock'), SAVE_PATIENCE_MS, async () => {
    // Read first: whatever it points to was written before it.
    const board = await readBoard(place);
    const task = taskOf(board, vault.issue);
    if (!task) return;
    const files: Files = new Map([[BOARD, serializeBoard(board)], ...readRecords(place, task)]);
    if (task.branch) {
      const { bundle, tips } = await packCommits(context, task);
      files.set(BUNDLE, bundle).set(TIPS, tips);
    }
    await pushFiles(vault, files);
  });
}

/** The issue's task, if this clone has got as far as that. */
export async function localTask(place: Place, issue: number): Promise<Task | undefined> {
  return existsSync(place.boardFile) ? taskOf(await readBoard(place), issue) : undefined;
}

function taskOf({ tasks }: Board, issue: number): Task | undefined {
  return tasks.find((task) => task.issue?.number === issue);
}

function readRecords(place: Place, task: Task): [string, Buffer][] {
  const folder = recordFile(place, task, '');
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.flatMap((entry) => {
    const content = entry.isFile() && !LOCAL_RECORD.test(entry.name) && readIfPresent(join(folder, entry.name));
    return content ? [[RECORD + entry.name, content]] : [];
  });
}
