import type { ChangedTest, Criterion, Mapping, Task } from '../core/schema.ts';
import type { Measurement } from '../core/transition.ts';
import type { DiffSize } from '../git/diffs.ts';

/** What to measure, and the claims to hold it against. */
export interface Assignment {
  base: string;
  commit: string;
  /** Why no tests are run. */
  waived?: string;
  /** Present where the criteria are to be proved too. */
  proof?: { criteria: Pick<Criterion, 'id' | 'kind'>[]; mapping: Mapping };
  changedTests: ChangedTest[];
  testerWork?: Task['testerWork'];
  approved?: string;
  knownFlaky: string[];
}

export interface Fault {
  of: 'builder' | 'author';
  /** One sentence, for the action. */
  reason: string;
  /** Names and output, for the prompt. */
  detail: string;
  /** A weak proof is all that is wrong. */
  weak?: boolean;
  /** It names a weak proof beside another fault. */
  alsoWeak?: boolean;
}

export interface CoverageResult {
  covered: number;
  total: number;
  required: number;
  uncovered: { file: string; lines: number[] }[];
}

/** What the board saw for itself. */
export interface Evidence {
  base: string;
  commit: string;
  size: DiffSize;
  waived?: string;
  command?: string;
  totals?: { passed: number; failed: number; skipped: number };
  /** Tests that the base lacks, by the names that the board knows them by. */
  newTests: string[];
  /** Failures that are excused, as the base has them too. */
  failingOnBase: string[];
  flaky: string[];
  also: { command: string; result: 'passed' | 'fails on the base too' }[];
  /** Each declaration, with the guarded tests that needed it. */
  changedTests: (ChangedTest & { excused: string[] })[];
  testConfiguration: string[];
  criteria?: Measurement['criteria'];
  /** Some criterion's test fails, or does not load, without the change. */
  dependsOnChange?: boolean;
  coverage?: CoverageResult;
  unreviewed: string[];
  /** What a reviewer should know about the limits of this measurement. */
  remarks: string[];
  fault?: Fault;
}
