import { clip, some } from '../core/phrases.ts';
import type { Criterion } from '../core/schema.ts';
import { markdownCode, markdownText, tableCell } from './escape.ts';

/** How much of each list and text is shown. */
export interface Room {
  entries: number;
  length: number;
}

const GLANCE: Room = { entries: 2, length: 160 };
const MARKS: Record<Criterion['status'], string> = {
  proved: '✅',
  passed: '☑️',
  failed: '❌',
  untested: '👤',
  pending: '⏳',
};

/** A table to take in at a glance. Whatever that leaves out follows it, folded away. */
export function criteriaTable(criteria: Criterion[], room: Room): string {
  if (criteria.length === 0) return '';
  const glance = { entries: Math.min(GLANCE.entries, room.entries), length: Math.min(GLANCE.length, room.length) };
  const isCut = ({ text, tests }: Criterion): boolean =>
    text.length > glance.length ||
    tests.length > glance.entries ||
    tests.some((test) => clip(ownName(test), glance.length) !== test);
  const inFull = criteria.filter(isCut).map((criterion) => entry(criterion, room));
  return [
    `## Criteria\n\n| Criterion | Status | Tests |\n|---|---|---|\n${criteria.map((criterion) => row(criterion, glance)).join('\n')}`,
    criteria.some(({ status }) => status === 'proved') &&
      '_Proved_: its tests pass, and the board saw one of them run and fail without the change.',
    inFull.length > 0 &&
      room.entries > 1 &&
      `<details><summary>The criteria and their tests in full</summary>\n\n${inFull.join('\n')}\n\n</details>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function row({ id, text, status, tests, why }: Criterion, { entries, length }: Room): string {
  const names = some(
    tests.map((test) => markdownCode(clip(ownName(test), length))),
    entries,
    '<br>',
  );
  const evidence = [names, why && status === 'passed' && `_${markdownText(clip(why, length))}_`]
    .filter(Boolean)
    .join('<br>');
  const cells = [
    `**${markdownText(id)}** ${markdownText(clip(text, length))}`,
    `${MARKS[status]}&nbsp;${status}`,
    evidence,
  ];
  return `| ${cells.map(tableCell).join(' | ')} |`;
}

function entry({ id, text, tests }: Criterion, { entries, length }: Room): string {
  const names = some(
    tests.map((test) => markdownCode(clip(test, length))),
    entries,
    '\n  - ',
  );
  return `- **${markdownText(id)}** ${markdownText(clip(text, length))}${names && `\n  - ${names}`}`;
}

/** Without its file and suites. */
function ownName(test: string): string {
  return test.split(' > ').at(-1) ?? test;
}
