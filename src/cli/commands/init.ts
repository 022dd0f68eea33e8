import { type Initialised, init } from '../../engine/init.ts';
import type { Answer, Call } from '../call.ts';
import { table } from '../terminal/layout.ts';

export async function run({ place }: Call): Promise<Answer> {
  const result = await init(place);
  return { data: result, text: () => describe(result) };
}

function describe({ board, settingsFile, created, settings, missing }: Initialised): string {
  const { test, testsWaived } = settings;
  const rows = [
    ['Board', `${board} (${created ? 'new' : 'kept'})`],
    ['Settings', `${settingsFile} (yours to commit)`],
    ['Base', settings.base ?? 'detected when a task starts'],
    ['Set-up', settings.setup ?? 'none'],
    ['Tests', test.command ?? (testsWaived ? 'waived' : 'none found')],
    ['Coverage', test.lcov ? `${test.minCoverage}% of changed lines` : 'not measured'],
  ];
  const installs = missing.map(
    ({ what, install }) =>
      `For ${what}, run this, commit whatever it changes in the repository, and run init again:\n  ${install}`,
  );
  const next =
    test.command || testsWaived
      ? 'Next: constellation create --title "..." --desc "..."'
      : 'No task can start until test.command and test.junit are set in constellation.json, or the checks are waived.';
  return [table(rows), ...installs, next].join('\n\n');
}
