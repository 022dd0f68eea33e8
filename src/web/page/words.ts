import { type Agent, displayName, type State } from '../../core/vocabulary.ts';
import type { Card } from '../cards.ts';

/** The class that gives an element its colour. */
export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad' | 'info';

export const STATE_LOOKS: Record<State, { label: string; tone: Tone }> = {
  todo: { label: 'To do', tone: 'neutral' },
  planned: { label: 'Planned', tone: 'info' },
  validating: { label: 'Validating', tone: 'info' },
  developing: { label: 'Developing', tone: 'accent' },
  review: { label: 'Review', tone: 'accent' },
  test: { label: 'Test', tone: 'accent' },
  'human-test': { label: 'Human test', tone: 'warn' },
  done: { label: 'Done', tone: 'good' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
};

export const STATUS_TONES = {
  pending: 'neutral',
  proved: 'good',
  passed: 'info',
  failed: 'bad',
  untested: 'warn',
} as const;

/** It is stopped or stalled. */
export function standsStill({ request }: Card): boolean {
  return request !== null && request.kind !== 'acceptance';
}

export function workerName(agent: Agent | 'board'): string {
  return agent === 'board' ? 'The board' : displayName(agent);
}

export function number(count: number): string {
  return count.toLocaleString('en');
}
