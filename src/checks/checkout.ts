import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, gitEntries, tryGit } from '../git/git.ts';
import { clearGitLocks } from '../git/locks.ts';
import { copyFiles, setupKey } from '../git/outfitting.ts';
import { readNotes, writeNotes } from '../git/worktree-state.ts';
import { ensureWorktree } from '../git/worktrees.ts';
import type { Place } from '../store/locate.ts';
import type { Settings } from '../store/settings.ts';
import { runShell, type ShellResult } from '../system/shell.ts';
import { ownPythonPath } from './python-path.ts';

/** Where and how tests are run. */
export interface Rig {
  place: Place;
  settings: Settings;
  /** The board's own checkout, which no agent works in. */
  folder: string;
  /** Held by whoever uses that checkout. */
  lock: string;
  /** Results are looked up in all of these, and stored in the first. */
  caches: [string, ...string[]];
}

/** A commit, perhaps with some files as another commit has them, or written anew. */
export interface Variant {
  commit: string;
  borrowed?: { commit: string; files: string[] };
  written?: Record<string, string>;
}

const DEPENDENCIES = ['node_modules/', '.venv/', '*.egg-info/', '.yarn/', '.pnp.*'];
const INSTALLED =
  /(^|\/)(node_modules|\.venv|[^/]+\.egg-info|\.yarn|__pycache__|\.husky)\/|(^|\/)(\.pnp\.\w+|package-lock\.json|\w+\.lock|pnpm-lock\.yaml)$/;
const INSTALL_STEPS = [
  /^(corepack |npx (--yes |-y )?)?(npm (ci|install|i)|pnpm(@\S+)? (install|i)|yarn(@\S+)?( install)?|bun install)( -\S+)*$/,
  /^(python3? -m venv \S+|echo '\*' > \.venv\/\.gitignore|(\.|source) \.venv\/bin\/activate)$/,
  /^(uv pip|\S*(pip|python3? -m pip)) install( -q| --[\w-]+| (-e|-r|--group|--python) \S+| ['"]?[a-zA-Z][^\s/]*)+$/,
  /^(uv sync|poetry install)( -\S+| --(extras?|group|with) \S+)*$/,
  /^(go mod download|cargo fetch( -\S+)*)$/,
];
const COPIES_SOURCE = /--(no-editable|install-links)\b/;
const PACKAGE_READS_SOURCE =
  /"(pre|post)?(install|prepare)"\s*:\s*"(?!(husky( install)?|patch-package|prisma generate|simple-git-hooks|lefthook install)")|"file:|"injected"/;

/** Leaves the variant and nothing else in the checkout, set up. Returns the set-up's result where that failed. */
export async function checkOut(rig: Rig, variant: Variant): Promise<ShellResult | null> {
  const { place, settings, folder } = rig;
  await ensureWorktree(place, folder, null, variant.commit);
  await clearGitLocks(folder);
  await git(folder, ['checkout', '--force', '--detach', variant.commit]);
  if (variant.borrowed?.files.length) {
    const { commit, files } = variant.borrowed;
    const args = [
      'restore',
      `--source=${commit}`,
      '--staged',
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ];
    await git(folder, args, { input: files.join('\0'), env: { GIT_LITERAL_PATHSPECS: '1' } });
  }
  for (const [path, text] of Object.entries(variant.written ?? {})) writeFileSync(join(folder, path), text);

  const key = settings.setup && onlyInstalls(settings.setup) ? await setupKey(folder, settings.setup) : undefined;
  const isSetUp = key !== undefined && key === readNotes(folder).setupKey;
  // Cargo tells a stale build from a fresh one by itself, and a full rebuild takes minutes.
  const kept = [...(isSetUp ? DEPENDENCIES : []), ...(settings.test.command?.includes('cargo ') ? ['/target/'] : [])];
  if (!isSetUp && readNotes(folder).setupKey) writeNotes(folder, {});
  await git(folder, ['clean', '-ffdxq', ...kept.map((pattern) => `--exclude=${pattern}`)]);
  copyFiles(place, settings, folder, true);
  if (!settings.setup || isSetUp) return null;

  const result = await runInCheckout(rig, settings.setup);
  if (result.exitCode !== 0) return result;
  if (key && !(await hasBuilt(rig)) && !(await installReadsSource(folder))) writeNotes(folder, { setupKey: key });
  return null;
}

/** Runs a line from the settings in the board's checkout. */
export async function runInCheckout(rig: Rig, line: string): Promise<ShellResult> {
  return runShell(
    line,
    rig.folder,
    rig.settings.test.timeoutSeconds,
    await ownPythonPath(rig.place.root, rig.folder, line),
  );
}

/** Any other set-up may build from the source, and what it built would be stale on the next commit. */
export function onlyInstalls(setup: string): boolean {
  return (
    !COPIES_SOURCE.test(setup) &&
    setup.split('&&').every((step) => INSTALL_STEPS.some((known) => known.test(step.trim())))
  );
}

/** An install script can write where `hasBuilt` does not look, and a `file:` dependency may be a copy. */
async function installReadsSource(folder: string): Promise<boolean> {
  const manifests = await tryGit(folder, ['grep', '--cached', '-h', '-F', '"', '--', ':(glob)**/package.json']);
  return PACKAGE_READS_SOURCE.test(manifests.stdout);
}

/** An install can build too, as an editable Python package does. */
async function hasBuilt({ folder, settings }: Rig): Promise<boolean> {
  const made = await gitEntries(folder, ['ls-files', '--others', '--directory', '-z']);
  return made.some((path) => !INSTALLED.test(path) && !settings.copy.includes(path.replace(/\/$/, '')));
}
