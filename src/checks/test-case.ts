export interface TestCase {
  /** `file > suite > name`, with the parts that the runner gave. The same in every checkout; may repeat. */
  id: string;
  name: string;
  suites: string[];
  /** From the repository's root, with forward slashes. Null where the runner does not say. */
  file: string | null;
  status: 'passed' | 'failed' | 'skipped';
  /** What the runner said about a failure; empty otherwise. */
  message: string;
  /** Stands for a file or package that did not load or compile, not for a test that ran. */
  loadFailure: boolean;
}

/** Hits for each measured line, by path from the repository's root. */
export type Coverage = Record<string, Record<number, number>>;
