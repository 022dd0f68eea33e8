import type { Criterion } from '../../core/schema.ts';
import type { Priority, State } from '../../core/vocabulary.ts';
import type { Proof } from '../../views/overview.ts';
import { joined, type Span, type Tone, toned } from '../terminal/blocks.ts';

const STATE_TONES: Partial<Record<State, Tone>> = {
  todo: 'plain',
  'human-test': 'attention',
  done: 'good',
  cancelled: 'quiet',
};

const PRIORITY_TONES: Record<Priority, Tone> = { critical: 'bad', high: 'attention', medium: 'quiet', low: 'quiet' };

export const STATUS_MARKS: Record<Criterion['status'], Span> = {
  proved: toned('good', '✓'),
  passed: toned('plain', '✓'),
  failed: toned('bad', '✗'),
  untested: toned('attention', '○'),
  pending: toned('quiet', '·'),
};

export function stateMark(state: State, text: string = state): Span {
  return toned(STATE_TONES[state] ?? 'active', text);
}

export function priorityMark(priority: Priority): Span {
  return toned(PRIORITY_TONES[priority], priority);
}

/** Such as "2 proved, 1 passed". */
export function proofMarks(proof: Proof): (string | Span)[] {
  const counts = Object.entries(STATUS_MARKS).flatMap(([status, { tone }]) => {
    const count = proof[status as Criterion['status']];
    return count ? toned(tone, `${count} ${status}`) : [];
  });
  return joined(counts, ', ');
}
