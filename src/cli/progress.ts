import { createLogUpdate } from 'log-update';
import { dollars } from '../core/phrases.ts';
import type { Dispatch } from '../engine/action.ts';
import type { Watcher } from '../engine/headless/shift.ts';
import { printable } from '../render/escape.ts';
import { elapsed } from './output.ts';
import { table } from './terminal/layout.ts';

export interface Progress extends Watcher {
  note(message: string): void;
  /** Runs something that prints, without the live lines in its way. */
  beside(print: () => void): void;
  close(): void;
}

interface Line {
  dispatch: Dispatch;
  since: number;
  spentUsd: number;
}

const STAGES: Record<Dispatch['agent'], string> = {
  vega: 'planning',
  deneb: 'validating',
  rigel: 'developing',
  altair: 'reviewing',
  polaris: 'testing',
  scout: 'scouting',
  worker: 'developing',
  inspector: 'reviewing',
  analyst: 'reviewing',
};

/** On a terminal, a live line for each running agent below what has happened. In a log, plain lines only. */
export function showProgress(stream: NodeJS.WriteStream): Progress {
  // The work goes on when the reader of its progress has left.
  stream.on('error', () => {});
  const lines = new Map<string, Line>();
  const live = stream.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(stream, { showCursor: true }) : undefined;
  const draw = (): void => (lines.size > 0 ? live?.(table([...lines.values()].map(cells))) : live?.clear());
  const ticker = live && setInterval(draw, 1000).unref();
  const beside = (print: () => void): void => {
    live?.clear();
    print();
    draw();
  };
  const note = (message: string): void =>
    beside(() => stream.write(`${new Date().toTimeString().slice(0, 8)} ${printable(message)}\n`));
  return {
    note,
    beside,
    started(dispatch, spentUsd) {
      lines.set(dispatch.run, { dispatch, since: Date.now(), spentUsd });
      if (dispatch.reason) note(`${label(dispatch)} started, retry ${dispatch.cycle}: ${dispatch.reason}`);
      else if (live) draw();
      else note(`${label(dispatch)} started`);
    },
    ended(dispatch, outcome) {
      const since = lines.get(dispatch.run)?.since ?? Date.now();
      lines.delete(dispatch.run);
      note(`${label(dispatch)} ${outcome} after ${elapsed(since)}`);
    },
    close() {
      clearInterval(ticker);
      live?.clear();
    },
  };
}

function label({ task, agent, model }: Dispatch): string {
  return `${task} ${agent} (${model})`;
}

function cells({ dispatch: { task, agent, model }, since, spentUsd }: Line): string[] {
  return [`▸ ${task}`, STAGES[agent], agent, model, elapsed(since), spentUsd > 0 ? `${dollars(spentUsd)} so far` : ''];
}
