import { percent, uncoveredPlaces } from '../checks/coverage-figures.ts';
import type { Evidence } from '../checks/evidence.ts';
import { plural, some } from '../core/phrases.ts';
import { cautions, type Gathered } from './cautions.ts';

const MOST_NAMES = 60;

/** The board's measurement in plain text, for a prompt or a terminal. The fault, if any, is not part of it. */
export function evidenceText(evidence: Evidence, gathered: Gathered = evidence): string {
  const { commit, base, size, waived, totals, coverage } = evidence;
  const lines = [
    `Commit ${commit.slice(0, 12)} against the base ${base.slice(0, 12)}: ${plural(size.files, 'file')}, +${size.added} -${size.removed}.`,
    waived && `No tests were run: ${waived}`,
    totals && `Tests: ${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped.`,
    ...evidence.also.map(({ command, result }) => `${command}: ${result}.`),
    coverage && `Coverage of changed lines: ${percent(coverage)}% (${coverage.required}% required).`,
    listed('Changed lines that no test runs', coverage ? uncoveredPlaces(coverage) : []),
    listed(
      'Criteria',
      (evidence.criteria ?? []).map(
        ({ id, status, tests, why }) => `${id} ${status}${why ? ` (${why})` : ''}: ${some(tests, 5, '; ')}`,
      ),
    ),
    listed('New tests, as the board names them', evidence.newTests),
    listed(
      'Existing tests declared as changed',
      evidence.changedTests.map(
        ({ name, reason, excused }) =>
          `${name}: ${reason}${excused.length > 0 ? ` (excuses ${some(excused, 10, '; ')})` : ''}`,
      ),
    ),
    listed('Worth a look', cautions(gathered, evidence)),
  ];
  return lines.filter(Boolean).join('\n');
}

function listed(label: string, entries: string[]): string {
  return entries.length === 0 ? '' : `${label}:\n- ${some(entries, MOST_NAMES, '\n- ')}`;
}
