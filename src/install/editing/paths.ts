import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode } from '../../system/errors.ts';
import { unusable } from './document.ts';

/** Also of a file that is yet to be made, or a link to one. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (errorCode(error) === 'ELOOP') throw unusable(path, 'its links lead in a circle');
    if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') throw error;
  }
  const folder = realPath(dirname(path));
  return isLink(path) ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

export function isLink(path: string): boolean {
  return isFolder(dirname(path)) && (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false);
}

export function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

export function isFolder(path: string): boolean {
  return existsSync(`${path}/.`);
}

export function isEmptyFolder(path: string): boolean {
  return isFolder(path) && readdirSync(path).length === 0;
}
