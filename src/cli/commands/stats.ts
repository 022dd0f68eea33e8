import { plural } from '../../core/phrases.ts';
import type { Run } from '../../core/schema.ts';
import { findItem, findTask } from '../../core/task.ts';
import { readBoard } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';
import { dollars, duration, table } from '../output.ts';

interface Row extends Pick<Run, 'agent' | 'model' | 'startedAt'> {
  run: string;
  task: string;
  verdict: string | null;
  retry: number;
  seconds: number | null;
  tokens: number | null;
  costUsd: number | null;
}

export async function run({ place, args: [given] }: Call): Promise<Answer> {
  const board = await readBoard(place);
  let chosen = board.tasks.flatMap((task) => task.runs);
  if (given !== undefined) {
    const id = await resolveId(place, given);
    const task = findTask(board, id.task);
    chosen = findItem(task, id.item) === task ? task.runs : task.runs.filter(({ item }) => item === id.item);
  }
  const runs = chosen.map(row);
  const sum = (key: 'seconds' | 'tokens' | 'costUsd'): number =>
    runs.reduce((total, entry) => total + (entry[key] ?? 0), 0);
  const totals = {
    runs: runs.length,
    retries: runs.filter(({ retry }) => retry > 0).length,
    seconds: sum('seconds'),
    tokens: sum('tokens'),
    costUsd: sum('costUsd'),
  };
  const text = (): string => {
    if (runs.length === 0) return 'No runs yet.';
    const total = `${plural(totals.runs, 'run')}, ${plural(totals.retries, 'retry', 'retries')}, ${duration(totals.seconds)}${totals.costUsd ? `, ${dollars(totals.costUsd)}` : ''}`;
    return `${table([['Run', 'Agent', 'Model', 'Verdict', 'Time', 'Tokens', 'Cost'], ...runs.map(cells)])}\n\n${total}`;
  };
  return { data: { runs, totals }, text };
}

function row(run: Run): Row {
  const { agent, model, startedAt, endedAt } = run;
  return {
    run: run.id,
    task: run.item,
    agent,
    model,
    verdict: run.verdict ?? null,
    retry: run.retry?.cycle ?? 0,
    startedAt,
    seconds: endedAt ? (Date.parse(endedAt) - Date.parse(startedAt)) / 1000 : null,
    tokens: run.tokens ?? null,
    costUsd: run.costUsd ?? null,
  };
}

function cells({ run, agent, retry, model, verdict, seconds, tokens, costUsd }: Row): string[] {
  return [
    run,
    retry ? `${agent}, retry ${retry}` : agent,
    model,
    verdict ?? (seconds === null ? 'running' : 'closed'),
    seconds === null ? '-' : duration(seconds),
    String(tokens ?? '-'),
    costUsd === null ? '-' : dollars(costUsd),
  ];
}
