import { cpSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../store/locate.ts';
import type { Settings } from '../store/settings.ts';
import { hash } from '../system/hash.ts';
import { gitEntries } from './git.ts';
import { type Change, contentHash, readStatus, sortChanges } from './status.ts';
import { readNotes, updateNotes } from './worktree-state.ts';

const MANIFEST =
  /(^|\/)(package\.json|[\w.-]*lock[\w.-]*\.(json|yaml)|[\w.-]+\.lockb?|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.(npm|yarn)rc(\.yml)?|pyproject\.toml|setup\.(py|cfg)|[\w.-]*requirements[\w./-]*\.txt|Pipfile|go\.(mod|sum|work)|Cargo\.toml|pom\.xml|Gemfile|patches\/.*|[\w.-]+\.prisma)$/;

/** What the board never commits. */
export function leftOutPaths({ copy, test }: Settings): string[] {
  return [...copy, ...(test.command ? [test.junit] : []), ...(test.lcov ? [test.lcov] : [])];
}

export function copyFiles(place: Place, settings: Settings, folder: string, overwrite: boolean): void {
  for (const path of settings.copy.filter((path) => existsSync(join(place.root, path)))) {
    // From Node 22 on, `dereference` misses the source itself, and without a filter the links inside it.
    const options = { recursive: true, dereference: true, force: overwrite, filter: (): boolean => true };
    cpSync(realpathSync(join(place.root, path)), join(folder, path), options);
  }
}

/** Changes when the set-up line does, or a manifest or lock file in the worktree's index. */
export async function setupKey(folder: string, setup: string): Promise<string> {
  const entries = await gitEntries(folder, ['ls-files', '--stage', '-z']);
  return hash([setup, entries.filter((entry) => MANIFEST.test(entry.slice(entry.indexOf('\t') + 1)))]);
}

/** Whether this set-up has run in the worktree, and nothing such as `git clean` has removed its output since. */
export function isSetUp(folder: string, key: string): boolean {
  const { setupKey, installed = [] } = readNotes(folder);
  return setupKey === key && installed.every((name) => existsSync(join(folder, name)));
}

/** Runs an agent's set-up, and notes what it leaves behind so that this is not taken for the agent's work. */
export async function noteSetupOutput<Result>(folder: string, setUp: () => Promise<Result>): Promise<Result> {
  const unaccounted = async (): Promise<Change[]> => sortChanges(folder, (await readStatus(folder)).changes, []).work;
  const notes = readNotes(folder);
  // Noted first: were we killed during the set-up, its half-made output would pass for work that was there before.
  const before = notes.beforeSetup ?? (await unaccounted()).map(({ path }) => path);
  updateNotes(folder, { setupKey: undefined, setupFailure: undefined, beforeSetup: before });
  const oldEntries = readdirSync(folder).filter((name) => !notes.installed?.includes(name));
  const result = await setUp();
  const output = (await unaccounted()).filter(({ path }) => !before.includes(path));
  // File by file, since an agent may put its own work into a folder that the set-up made.
  const made = output.filter(({ kind }) => kind === 'untracked').map(({ path }) => path);
  const changed = output.filter(({ kind }) => kind === 'tracked').map(({ path }) => [path, contentHash(folder, path)]);
  updateNotes(folder, {
    beforeSetup: undefined,
    made: [...(notes.made ?? []), ...made],
    changed: { ...notes.changed, ...Object.fromEntries(changed) },
    installed: readdirSync(folder).filter((name) => !oldEntries.includes(name)),
  });
  return result;
}
