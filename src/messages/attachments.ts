import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { clip } from '../core/phrases.ts';
import { gitFailure, tryGit } from '../git/git.ts';
import { findCheckout, isInside, type Place } from '../store/locate.ts';
import { InputError } from '../system/errors.ts';
import { readTextFile } from '../system/text-input.ts';
import { characters, requireWithin } from './limits.ts';
import { type SharedFile, SMALLER_BUNDLE } from './store/bundles.ts';
import { taskSheet } from './task-sheet.ts';

const LARGEST_FILE_BYTES = 250 * 1024;
const TEXT_FILES = 'Name text files of this checkout, one by one.';

/** Reads what `share_context` names, from the checkout in which the agent works. */
export async function attach(place: Place, paths: string[], task?: string): Promise<SharedFile[]> {
  const root = realpathSync(findCheckout(process.cwd())?.root ?? place.root);
  const files = task ? [await taskSheet(place, task)] : [];
  let size = 0;
  for (const file of new Set(paths.map((path) => requireOwnFile(root, path)))) {
    const path = relative(root, file).replaceAll(sep, '/');
    if (await isIgnored(file)) {
      throw new InputError(
        `The file ${path} is ignored by git, and may be private.`,
        'Quote what matters in the summary.',
      );
    }
    const content = statSync(file).size === 0 ? '' : readTextFile(file, 'file', LARGEST_FILE_BYTES, TEXT_FILES);
    size += characters(content);
    requireWithin('bundle', size, SMALLER_BUNDLE);
    files.push({ path, content });
  }
  return files;
}

/** Links are followed first, so that none leads out. */
function requireOwnFile(root: string, path: string): string {
  const refuse = (cause: string): InputError => new InputError(`The file ${clip(path, 200)} ${cause}.`, TEXT_FILES);
  const exists = existsSync(path);
  const file = exists ? realpathSync.native(path) : resolve(path);
  if (!isInside(root, file)) throw refuse('is outside the repository');
  if (/(^|[\\/])\.git($|[\\/])/i.test(relative(root, file))) throw refuse("is one of git's own");
  if (!exists) throw refuse('does not exist');
  if (!statSync(file).isFile()) throw refuse('is a folder, or no ordinary file');
  return file;
}

/** Asked in the file's own folder, which may be a submodule's. */
async function isIgnored(file: string): Promise<boolean> {
  const args = ['check-ignore', '--quiet', `./${basename(file)}`];
  const result = await tryGit(dirname(file), args);
  if (result.exitCode !== 0 && result.exitCode !== 1) throw gitFailure(dirname(file), args, result);
  return result.exitCode === 0;
}
