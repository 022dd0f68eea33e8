import { posix } from 'node:path';

/** Where a report was found: what it takes to turn the paths in it into paths from the repository's root. */
export interface ReportSite {
  /** The checkout's absolute root, as the runner saw it (symbolic links resolved). */
  root: string;
  /** The report's own path, from the root. */
  reportPath: string;
  /** Whether a path from the root is a file of the checkout. */
  exists(path: string): boolean;
}

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml', 'pom.xml'];
/** No system has longer ones, and Node takes quadratic time to normalise them. */
const LONGEST_PATH = 4096;

/** Resolves the paths of one report. It remembers answers, since a report names each file many times. */
export class ReportPaths {
  /** The folder of the package that wrote the report; empty for the root. */
  readonly packageFolder: string;
  readonly #site: ReportSite;
  readonly #root: string;
  readonly #rootInText: RegExp;
  readonly #folders: string[];
  readonly #found = new Map<string, string | null>();

  constructor(site: ReportSite) {
    this.#site = site;
    this.#root = forwardSlashes(site.root).replace(/\/+$/, '');
    const spellings = [this.#root, encodeURI(this.#root)].map((root) => root.replace(/[^\w/]/g, '\\$&'));
    const root = spellings.join('|').replaceAll('/', '[/\\\\]');
    this.#rootInText = new RegExp(`(?:file://)?(?<![\\w.])(?:${root})(?:([/\\\\])|(?![\\w.-]))`, 'g');
    const above = foldersAbove(forwardSlashes(site.reportPath));
    const isPackage = (folder: string): boolean => MANIFESTS.some((name) => site.exists(posix.join(folder, name)));
    this.packageFolder = above.find(isPackage) ?? '';
    this.#folders = [...new Set([this.packageFolder, ...above])];
  }

  /** The file that `path` names, read from the report's package or else from another folder above the report. */
  find(path: string): string | null {
    let file = this.#found.get(path);
    if (file === undefined) {
      file = this.#candidates(path).find((candidate) => this.#site.exists(candidate)) ?? null;
      this.#found.set(path, file);
    }
    return file;
  }

  findFirst(paths: string[]): string | null {
    for (const path of paths) {
      const file = this.find(path);
      if (file !== null) return file;
    }
    return null;
  }

  /** Like `find`, for what is known to be a path: a file that is gone still gets one. Null outside the checkout. */
  resolve(path: string): string | null {
    return this.find(path) ?? this.#candidates(path, [this.packageFolder])[0] ?? null;
  }

  withoutRoot(text: string): string {
    if (!text.includes('/') && !text.includes('\\')) return text;
    return text.replace(this.#rootInText, (_root, slash?: string) => (slash ? '' : '.'));
  }

  #candidates(given: string, folders: string[] = this.#folders): string[] {
    if (given.length > LONGEST_PATH) return [];
    const path = forwardSlashes(given.startsWith('file://') ? decodeFileUrl(given) : given);
    const isAbsolute = /^(?:[A-Za-z]:)?\//.test(path);
    if (isAbsolute && !path.startsWith(`${this.#root}/`)) return [];
    const candidates = isAbsolute
      ? [posix.join('.', path.slice(this.#root.length))]
      : folders.map((folder) => posix.join(folder, path));
    return candidates.filter((candidate) => candidate !== '.' && !/^\.\.(?:\/|$)/.test(candidate));
  }
}

/** Nearest first, ending with the root as an empty string. */
function foldersAbove(path: string): string[] {
  const parts = posix.normalize(path).split('/').slice(0, -1);
  return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/')), ''];
}

function forwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

function decodeFileUrl(url: string): string {
  const path = url.slice('file://'.length);
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
