import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isInside, type Place } from '../../store/locate.ts';
import { Blocked } from '../../system/errors.ts';
import { readIfPresent, writeDurably } from '../../system/files.ts';
import { withLock } from '../../system/lock.ts';
import { unusable } from './document.ts';
import { type Memory, readMemory, writeMemory } from './memory.ts';
import { isEmptyFolder, isFolder, isLink, nearestExisting, realPath } from './paths.ts';

export interface Change {
  /** From the root of the checkout. */
  file: string;
  change: 'created' | 'updated' | 'unchanged' | 'removed' | 'absent';
}

const LARGEST_FILE = 2 ** 20;
const LOCK_PATIENCE_MS = 30_000;

/** Nothing is written until `plan` has returned, so a refusal leaves every file as it was. */
export function editCheckout<Result>(place: Place, force: boolean, plan: (draft: Draft) => Result): Promise<Result> {
  return withLock(join(place.stateDir, 'install.lock'), LOCK_PATIENCE_MS, async () => {
    const draft = new Draft(place, force);
    const result = plan(draft);
    draft.save();
    return result;
  });
}

/** The files of the checkout as they are going to be. Names that links lead to one file share its text. */
export class Draft {
  readonly place: Place;
  readonly force: boolean;
  readonly memory: Memory;
  private readonly root: string;
  private readonly texts = new Map<string, string | null>();

  constructor(place: Place, force = false) {
    this.place = place;
    this.force = force;
    this.root = realpathSync(place.root);
    this.memory = readMemory(place);
  }

  read(file: string): string | null {
    const drafted = this.texts.get(this.realName(file));
    return drafted === undefined ? this.readSaved(file) : drafted;
  }

  /** Null removes the file. */
  write(file: string, text: string | null): void {
    if (text === this.read(file)) return;
    const path = this.absolute(this.realName(file));
    if (!isInside(this.root, path) && !this.force) {
      throw new Blocked(
        `${file} leads out of the checkout, to ${path}, so nothing was changed.`,
        'That file may serve other projects too. Add --force to edit it all the same.',
      );
    }
    const folder = nearestExisting(dirname(path));
    if (!isFolder(folder)) throw unusable(file, `${folder} is not a folder`);
    for (const needed of [folder, path].filter(existsSync)) accessSync(needed, constants.W_OK);
    this.texts.set(this.realName(file), text);
  }

  changeOf(file: string): Change {
    const [before, after] = [this.readSaved(file), this.read(file)];
    if (before === after) return { file, change: after === null ? 'absent' : 'unchanged' };
    if (before === null) return { file, change: 'created' };
    return { file, change: after === null ? 'removed' : 'updated' };
  }

  isLink(file: string): boolean {
    return isLink(this.absolute(file));
  }

  /** From the root, with every link followed. */
  realName(file: string): string {
    return relative(this.root, realPath(this.absolute(file)));
  }

  /** A folder goes with its last file, unless we found it empty. */
  save(): void {
    const { memory, texts } = this;
    const reached = [...texts.keys()].map((file) => nearestExisting(dirname(this.absolute(file))));
    const kept = new Set([...memory.emptyFolders, ...reached.filter(isEmptyFolder).map((path) => this.realName(path))]);
    for (const [file, text] of texts) {
      if (text === null) rmSync(this.absolute(file), { force: true });
      else writeDurably(this.absolute(file), text);
    }
    const isSpare = (folder: string): boolean =>
      folder !== '.' && !kept.has(folder) && isEmptyFolder(this.absolute(folder));
    for (const file of texts.keys())
      for (let folder = dirname(file); isSpare(folder); folder = dirname(folder)) rmdirSync(this.absolute(folder));
    const emptyFolders = [...kept].filter((folder) => !isEmptyFolder(this.absolute(folder)));
    writeMemory(this.place, { ...memory, emptyFolders });
  }

  private absolute(file: string): string {
    return resolve(this.root, file);
  }

  private readSaved(file: string): string | null {
    const path = this.absolute(file);
    const found = existsSync(path) ? statSync(path) : undefined;
    if (found && !found.isFile()) throw unusable(file, 'it is not a file');
    if (found && found.size > LARGEST_FILE) throw unusable(file, `it is larger than ${LARGEST_FILE / 2 ** 20} MB`);
    const bytes = readIfPresent(path);
    if (bytes && !isUtf8(bytes)) throw unusable(file, 'it is not saved as UTF-8');
    return bytes?.toString() ?? null;
  }
}
