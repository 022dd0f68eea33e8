export function elapsedMs(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

/** Median times of jobs that take turns, so that a busy moment slows them all. The first round only warms up. */
export function interleaved(rounds: number, jobs: ((round: number) => unknown)[]): number[] {
  const samples = Array.from({ length: rounds + 1 }, (_, round) =>
    jobs.map((job) => elapsedMs(() => job(round))),
  ).slice(1);
  return jobs.map((_, index) => median(samples.map((round) => round[index] ?? Number.NaN)));
}
