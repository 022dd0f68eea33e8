import { dollars, duration, plural, tokenCount } from '../../core/phrases.ts';
import type { Rate, Share, Statistics } from '../../views/statistics.ts';
import { type Block, type Cell, spaced, toned } from '../terminal/blocks.ts';
import { totalsText } from './runs.ts';

const COLUMNS = ['Runs', 'Retries', 'First time', 'Time', 'Tokens', 'Cost'];
const BAR_WIDTH = 10;

export function statisticsScreen({ totals, retried, firstTime, byAgent, byModel }: Statistics): Block[] {
  const [key, measure] = totals.costUsd > 0 ? (['costUsd', 'cost'] as const) : (['seconds', 'time'] as const);
  const fraction = (part: number): number => part / (totals[key] || 1);
  const heading = (title: string): Cell[] =>
    [title, ...COLUMNS, `Share of ${measure}`].map((text, column) => toned(column === 0 ? 'heading' : 'quiet', text));
  const row = (name: string, share: Share): Cell[] => [
    `  ${name}`,
    String(share.runs),
    share.retries > 0 ? toned('attention', String(share.retries)) : toned('quiet', '0'),
    share.firstTime.of > 0 ? `${share.firstTime.passed} of ${share.firstTime.of}` : toned('quiet', '-'),
    duration(share.seconds),
    share.tokens > 0 ? tokenCount(share.tokens) : toned('quiet', '-'),
    share.costUsd > 0 ? dollars(share.costUsd) : toned('quiet', '-'),
    bar(fraction(share[key])),
  ];
  const retries = `${totalsText({ ...retried, retries: 0 })}: ${percent(fraction(retried[key]))} of the ${measure}`;
  const summary = [
    [toned('heading', 'In all'), totalsText({ ...totals, retries: 0 })],
    [toned('heading', 'Retries'), retried.runs > 0 ? retries : 'none'],
    [toned('heading', 'First time'), firstTimeText(firstTime)],
  ];
  const rows = [
    heading('By agent'),
    ...byAgent.map((share) => row(share.agent, share)),
    [''],
    heading('By model'),
    ...byModel.map((share) => row(share.model, share)),
  ];
  return spaced([{ rows: summary }], [{ rows, figuresFrom: 1, clips: true }]);
}

function firstTimeText({ passed, of }: Rate): string {
  if (of === 0) return 'no task has been delivered or sent back yet';
  return `${passed} of ${plural(of, 'task')} passed with nothing done twice (${percent(passed / of)})`;
}

function bar(fraction: number): Cell {
  return [`${percent(fraction).padStart(4)} `, toned('active', '■'.repeat(Math.round(fraction * BAR_WIDTH)))];
}

function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}
