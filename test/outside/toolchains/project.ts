export type Files = Record<string, string>;

/** A tiny project with an `add` that is tested and an `unused` that is not. */
export interface TinyProject {
  /** What `detectToolchain` should call it. */
  name: string;
  /** As they stand, every test passes or is skipped. */
  files: Files;
  /** What its author ran once before committing, to write a lockfile. */
  lock?: string;
  /** Folders under .tools/ to put first on PATH, beyond the usual ones. */
  tools?: string[];
  /** The ids of its tests, and the file that holds them where the runner lets that be known. */
  passing: string[];
  skipped: string[];
  testFile: string | null;
  /** One more test file, whose one test fails with a message that matches. */
  failing: { path: string; text: string; id: string; message: RegExp };
  /** A test file that does not load. `id` is null where the runner then writes no report at all. */
  broken: { path: string; text: string; id: string | null };
  source: { path: string; coveredLine: number; uncoveredLine: number };
}
