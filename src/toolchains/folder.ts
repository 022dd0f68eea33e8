import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';

const NOT_THE_PROJECTS_OWN = /^(?:\..*|node_modules|vendor|target|venv|__pycache__)$/;

/** A read-only view of a project. What cannot be read counts as absent: detection is a guess, and never fails. */
export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  child(path: string): Folder {
    return new Folder(join(this.path, path));
  }

  has(path: string): boolean {
    return orElse(false, () => Boolean(statSync(join(this.path, path))));
  }

  read(path: string): string {
    return orElse('', () => new TextDecoder().decode(readFileSync(join(this.path, path))));
  }

  /** The text of every file here whose name matches, for asking whether any configuration mentions something. */
  readAll(names: RegExp): string {
    return this.#entries('.')
      .filter((entry) => names.test(entry.name))
      .map((entry) => this.read(entry.name))
      .join('\n');
  }

  /** Paths of the files at most `depth` folders down, without dependencies and hidden folders. */
  files(depth: number, folder = ''): string[] {
    return this.#entries(folder).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) return [path];
      return depth > 0 && !NOT_THE_PROJECTS_OWN.test(entry.name) ? this.files(depth - 1, path) : [];
    });
  }

  /** Whether a fresh worktree will have this file of the top folder too. */
  commits(name: string): boolean {
    const ignored = this.read('.gitignore').split('\n');
    return this.has(name) && !ignored.some((line) => line.trim().replace(/^\//, '') === name);
  }

  #entries(folder: string): Dirent[] {
    const entries = orElse([], () => readdirSync(join(this.path, folder), { withFileTypes: true }));
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}

export function orElse<T>(fallback: T, attempt: () => T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}
