import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statfsSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { Outcome } from './outcome.ts';
import { assertRecovers } from './recovery.ts';
import { describeEnding, type Ending, type Sandbox } from './sandbox.ts';
import { rewind, type Scene } from './scenes.ts';
import type { Dice } from './trial.ts';

/** Befalls a sandbox that stands before the scene, and checks the way back. Returns what came of it, for the tally. */
type Mishap = (box: Sandbox, scene: Scene, dice: Dice) => Promise<string>;

const NOBODY = 65534;
const PAGE_BYTES = 4096;
/** The largest of the stories' commands needs about this many. */
const MOST_FREE_PAGES = 45;

export const MISHAPS: Record<string, Mishap> = {
  async 'full disk'(box, scene, dice) {
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', box.home]).status !== 0) {
      const ending = await box.run(scene.args, { prelude: `ulimit -f ${dice.below(8)}` });
      const result = judge(ending, /too large|size limit|signal|disk/i);
      await assertRecovers(box, scene);
      return `${result} under a file size limit`;
    }
    const resize = (bytes: number): unknown => execFileSync('mount', ['-o', `remount,size=${bytes}`, box.home]);
    const unmount = (): unknown => execFileSync('umount', ['--lazy', box.home]);
    process.prependOnceListener('exit', unmount);
    try {
      rewind(box, scene);
      const { blocks, bfree, bsize } = statfsSync(box.home);
      // Small amounts are likelier, since a command needs few pages before its first write.
      resize((blocks - bfree) * bsize + Math.floor(dice.fraction() ** 2 * MOST_FREE_PAGES) * PAGE_BYTES);
      const result = judge(await box.run(scene.args), /space|disk/i);
      resize(blocks * bsize);
      await assertRecovers(box, scene);
      return `${result} on a tmpfs`;
    } finally {
      process.off('exit', unmount);
      unmount();
    }
  },

  async 'read-only folder'(box, scene, dice) {
    // Root may write anywhere.
    const identity = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    if (identity) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, box.home]);
    const folders = ['.', '.git', '.git/constellation', '.git/objects', '.git/refs', '../shop.worktrees'];
    const folder = dice.pick(folders.map((path) => join(box.root, path)).filter(existsSync));
    execFileSync('chmod', [...(folder === box.root ? [] : ['-R']), 'a-w', folder]);
    const ending = await box.run(scene.args, identity);
    execFileSync('chmod', ['-R', 'u+w', folder]);
    const result = judge(ending, /permission|access/i);
    await assertRecovers(box, scene);
    return `${result}${identity ? ` as uid ${NOBODY}` : ''}`;
  },

  'truncated board'(box, scene, dice) {
    truncateSync(boardOf(box), dice.below(statSync(boardOf(box)).size - 1));
    return restore(box, scene);
  },

  'deleted board'(box, scene) {
    rmSync(boardOf(box));
    return restore(box, scene);
  },

  'git clean -fdx'(box, scene) {
    box.git('clean', '-fdx');
    return restore(box, scene);
  },

  async 'deleted worktree'(box, scene, dice) {
    const home = `${box.root}.worktrees`;
    const names = existsSync(home) ? readdirSync(home).filter((name) => !name.endsWith('.runs')) : [];
    if (names.length === 0) return 'with none to delete';
    const folder = join(home, dice.pick(names));
    const status = box.git('-C', folder, 'status', '--short', '--branch', '--', ':!installed');
    rmSync(folder, { recursive: true });
    const isSaved = folder.endsWith('.checks') || /^## constellation\S+$/.test(status);
    // What was not committed has gone with the folder, so the task may well take another course.
    await assertRecovers(box, scene, isSaved ? { worktrees: [] } : UNKNOWN);
    return isSaved ? 'made again' : 'with unsaved files';
  },

  async 'moved repository'(box, scene, dice) {
    const { root, home } = box;
    const [where, moved] = dice.pick([
      ['renamed', join(home, 'store')],
      ['alone', join(home, 'elsewhere', 'shop')],
      ['with its worktrees', join(home, 'elsewhere', 'shop')],
    ] as const);
    mkdirSync(join(home, 'elsewhere'));
    renameSync(root, moved);
    if (where === 'with its worktrees' && existsSync(`${root}.worktrees`))
      renameSync(`${root}.worktrees`, `${moved}.worktrees`);
    box.root = moved;
    // A worktree is mended only when its turn comes.
    await assertRecovers(box, scene, { worktrees: [] }).finally(() => {
      box.root = root;
    });
    return where;
  },
};

const UNKNOWN: Outcome = { tasks: [], branches: [], pullRequests: [], worktrees: [] };

/** A command may get by. If not, it says why and what to do, as JSON, with no stack trace and no talk of a bug. */
export function judge(ending: Ending, cause: RegExp): 'got by' | 'refused' {
  if (ending.exitCode === 0) return 'got by';
  const { error = '', hint = '' } = ending.stdout.startsWith('{') ? JSON.parse(ending.stdout) : {};
  const isClear = hint && cause.test(`${error} ${hint}`) && !/\bbug\b|\n\s+at /.test(`${error}${hint}${ending.stderr}`);
  assert(isClear, `the message is not clear: it ${describeEnding(ending)}`);
  return 'refused';
}

async function restore(box: Sandbox, scene: Scene): Promise<string> {
  assert.equal(judge(await box.run(scene.args), /doctor --restore/), 'refused', 'it went on without the board');
  await box.ok('doctor', '--restore');
  assert.deepEqual(box.tasks(), scene.before);
  await assertRecovers(box, scene);
  return 'restored';
}

function boardOf({ root }: Sandbox): string {
  return join(root, 'board.json');
}
