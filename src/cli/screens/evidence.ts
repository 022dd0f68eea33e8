import type { Criterion, Item, Task } from '../../core/schema.ts';
import { criteriaOf } from '../../core/task.ts';
import { evidenceText } from '../../render/evidence-text.ts';
import type { Place } from '../../store/locate.ts';
import { readEvidence } from '../../store/records.ts';
import { proofOf } from '../../views/overview.ts';
import { type Block, type Cell, line, paragraph, section, toned } from '../terminal/blocks.ts';
import { proofMarks, STATUS_MARKS } from './marks.ts';

const MOST_TESTS = 3;

export function criteriaSection(task: Task, item: Item): Block[] {
  const criteria = criteriaOf(task, item);
  return section('Criteria', [{ rows: criteria.flatMap(criterionRows), indent: 2 }], proofMarks(proofOf(criteria)));
}

/** What the board last measured, apart from the criteria. */
export function checksSection(place: Place, task: Task, item: Item): Block[] {
  const evidence = readEvidence(place, task);
  if (!evidence || (item !== task && evidence.base !== item.baseCommit)) return [];
  const { fault, commit } = evidence;
  return section(
    'Checks',
    [
      ...(fault ? [line(toned('bad', fault.reason), 2)] : []),
      paragraph(evidenceText({ ...evidence, criteria: [], newTests: [] }, task), 2),
    ],
    commit === item.head ? 'run by the board' : toned('attention', 'not of the newest commit'),
  );
}

function criterionRows({ id, status, text, tests, why }: Criterion): Cell[][] {
  const mark = STATUS_MARKS[status];
  const notes = [
    ...tests.slice(0, MOST_TESTS).map((test) => `test: ${test}`),
    tests.length > MOST_TESTS && `and ${tests.length - MOST_TESTS} more`,
    why,
  ];
  return [
    [id, toned(mark.tone, `${mark.text} ${status}`), text],
    ...notes.flatMap((note) => (note ? [['', '', toned('quiet', note)]] : [])),
  ];
}
