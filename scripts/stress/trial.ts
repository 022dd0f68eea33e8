import { createHash } from 'node:crypto';
import { clip } from '../../src/core/phrases.ts';
import { errorMessage } from '../../src/system/errors.ts';

/** One run of one part: its size, its chance, and what it found. */
export class Trial {
  readonly seed: number;
  readonly quick: boolean;
  readonly violations: string[] = [];
  readonly #count: number | undefined;

  constructor(seed: number, quick: boolean, count?: number) {
    this.seed = seed;
    this.quick = quick;
    this.#count = count;
  }

  /** How many cases to try, unless `--count` says. */
  size(quick: number, full: number): number {
    return this.#count ?? (this.quick ? quick : full);
  }

  /** Each case has dice of its own, so the seed decides it however the cases interleave. */
  dice(name: string): Dice {
    return new Dice(`${this.seed} ${name}`);
  }

  /** Whatever the case throws is a violation, and the run goes on. */
  async attempt(name: string, check: () => unknown): Promise<void> {
    try {
      await check();
    } catch (error) {
      this.violations.push(name);
      console.log(`VIOLATION ${name}: ${clip(errorMessage(error), 1500)}`);
    }
  }
}

export class Dice {
  readonly #seed: string;
  #rolls = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to 1. */
  fraction(): number {
    return (
      createHash('sha1')
        .update(`${this.#seed} ${this.#rolls++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    const choice = choices[this.below(choices.length)];
    if (choice === undefined) throw new Error('There is nothing to pick from');
    return choice;
  }
}

/** Such as `3 board, 2 merge`. */
export function tally(names: string[]): string {
  const kinds = [...new Set(names)].sort();
  return kinds.map((kind) => `${names.filter((name) => name === kind).length} ${kind}`).join(', ');
}
