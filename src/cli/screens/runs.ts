import { shortRunId } from '../../core/ids.ts';
import { clip, dollars, duration, plural, tokenCount } from '../../core/phrases.ts';
import type { HistoryEntry, Standing } from '../../views/history.ts';
import type { Totals } from '../../views/statistics.ts';
import { elapsed } from '../output.ts';
import { type Block, type Cell, type Span, type Tone, toned } from '../terminal/blocks.ts';

const TONES: Record<Standing, Tone> = {
  running: 'active',
  stalled: 'bad',
  closed: 'quiet',
  voided: 'quiet',
  passed: 'good',
  failed: 'bad',
};

/** A line for each run and, above a retry, why the work came back. `owner` is the item that they are listed for. */
export function runsBlock(runs: HistoryEntry[], owner: string): Block {
  const rows = runs.flatMap((entry): Cell[][] => {
    const { run, task, agent, model, escalatedFrom, retry, reason, seconds, startedAt, tokens, costUsd } = entry;
    const row = [
      toned('quiet', shortRunId(run)),
      task === owner ? '' : task,
      agent,
      escalatedFrom ? toned('attention', `${model} ↑`) : toned('quiet', model),
      verdictMark(entry),
      seconds === null ? elapsed(startedAt) : duration(seconds),
      toned('quiet', tokens === null ? '' : `${tokenCount(tokens)} tok`),
      costUsd === null ? '' : dollars(costUsd),
      '',
    ];
    return reason ? [['', [toned('attention', `retry ${retry}: `), toned('quiet', clip(reason, 200))]], row] : [row];
  });
  return { rows, indent: 2, figuresFrom: 5 };
}

export function findingsBlock(runs: HistoryEntry[]): Block {
  const rows = runs.flatMap(({ run, findings }) =>
    findings.map(({ severity, where, text }) => [
      toned('quiet', shortRunId(run)),
      toned(severity === 'warning' ? 'attention' : 'bad', severity),
      [toned('quiet', where && `${where}  `), text],
    ]),
  );
  return { rows, indent: 2 };
}

export function totalsText({ runs, retries, seconds, tokens, costUsd }: Totals): string {
  return [
    plural(runs, 'run'),
    retries > 0 && plural(retries, 'retry', 'retries'),
    duration(seconds),
    tokens > 0 && `${tokenCount(tokens)} tokens`,
    costUsd > 0 && dollars(costUsd),
  ]
    .filter(Boolean)
    .join(', ');
}

function verdictMark({ verdict, standing }: HistoryEntry): Span {
  return toned(TONES[standing], (standing !== 'voided' && verdict) || standing);
}
