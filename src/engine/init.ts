import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { detectBase, noCommits } from '../git/base.ts';
import { resolveCommit } from '../git/history.ts';
import { FORMAT_VERSION } from '../store/format.ts';
import { checkoutPointer, isInside, type Place } from '../store/locate.ts';
import { withBoardLock } from '../store/locking.ts';
import { hasSpare, openLockedBoard } from '../store/read.ts';
import { readSettings, type Settings, settingsFile } from '../store/settings.ts';
import { writeBoard } from '../store/write.ts';
import { decodeText, readIfPresent, writeDurably } from '../system/files.ts';
import { type Detection, detectToolchain } from '../toolchains/detect.ts';

export interface Initialised {
  board: string;
  settingsFile: string;
  created: boolean;
  settings: Settings;
  toolchain: string | null;
  missing: Detection['missing'];
}

/** Makes whatever is missing of the board and the settings, and leaves the rest as it is. */
export async function init(place: Place): Promise<Initialised> {
  const { root } = place;
  const base = await detectBase(root);
  if (!(await resolveCommit(root, 'HEAD')) && !(await resolveCommit(root, base))) throw noCommits();
  const before = readSettings(place);
  const created = await withBoardLock(place, async () => {
    const exists = existsSync(place.boardFile) || hasSpare(place);
    if (exists) await openLockedBoard(place);
    hideFromGit(place);
    if (!exists) writeBoard(place, { version: FORMAT_VERSION, tasks: [] });
    return !exists;
  });
  if (!isInside(root, place.stateDir)) writeDurably(checkoutPointer(place.stateDir), root);

  const { name, setup, test, missing } = detectToolchain(root);
  const file = settingsFile(place);
  const written = readIfPresent(file);
  const own = written ? JSON.parse(decodeText(written)) : null;
  const lacksTests = !before.test.command && !before.testsWaived;
  if (!own || (lacksTests && test)) {
    writeDurably(
      file,
      `${JSON.stringify({ base, setup, copy: [], ...own, test: test && { ...test, ...own?.test } }, null, 2)}\n`,
    );
  }
  const settings = readSettings(place);
  return {
    board: place.boardFile,
    settingsFile: file,
    created,
    settings,
    toolchain: name,
    missing: settings.testsWaived ? [] : missing,
  };
}

/** In git's own exclude file, so that `.gitignore` is left alone. */
function hideFromGit({ root, commonDir, boardFile }: Place): void {
  if (!isInside(root, boardFile)) return;
  const path = `/${relative(root, boardFile).replaceAll('\\', '/').replace(/[*?[]/g, '\\$&')}`;
  const file = join(commonDir, 'info', 'exclude');
  const listed = readIfPresent(file)?.toString().split(/\r?\n/) ?? [];
  const patterns = [path, `${path}.bak.*`, `${path}.[0-9]*`].filter((pattern) => !listed.includes(pattern));
  if (patterns.length === 0) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `\n# Constellation's board, its backups and its temporary files\n${patterns.join('\n')}\n`);
}
