import { parseRunId, shortRunId } from '../core/ids.ts';
import { some } from '../core/phrases.ts';
import type { Item, Run, Task } from '../core/schema.ts';
import type { Place } from '../store/locate.ts';
import { InputError, UnknownWord } from '../system/errors.ts';
import { personCommand } from '../views/commands.ts';
import { type DocumentKind, documentsOf, readDocument } from '../views/documents.ts';
import { history } from '../views/history.ts';
import { runsOf } from '../views/runs.ts';
import type { Answer } from './call.ts';
import { findingsBlock, runsBlock } from './screens/runs.ts';
import { command, section, spaced } from './terminal/blocks.ts';
import { render } from './terminal/layout.ts';

const WHEN_KEPT: Record<DocumentKind, string> = {
  prompt: 'A prompt is kept from the moment that its run is dispatched.',
  report: 'A report is kept once it has been handed in.',
  log: 'Only an agent that the board starts itself, with --runner, leaves a log, and only once it has ended.',
};

/** The document of the newest run that has one, among those that `name` stands for. */
export function documentAnswer(place: Place, task: Task, item: Item, kind: DocumentKind, name?: string): Answer {
  const runs = runsNamed(task, item, name);
  for (const { id } of runs.toReversed()) {
    const text = readDocument(place, task, id, kind);
    if (text !== null) return { data: { run: id, kind, text }, text: () => text.trimEnd() };
  }
  throw new InputError(`${name && runs.length === 1 ? runs[0]?.id : item.id} has no ${kind}.`, WHEN_KEPT[kind]);
}

export function runAnswer(place: Place, task: Task, item: Item, name: string): Answer {
  const id = runsNamed(task, item, name).at(-1)?.id ?? '';
  const runs = history(place, task, item).filter(({ run }) => run === id);
  const documents = documentsOf(place, task, id);
  const commands = documents.map((kind) => [command(personCommand(place, 'show', id, `--${kind}`))]);
  return {
    data: { ...runs[0], documents },
    view: () =>
      render(
        spaced(
          section(id, [runsBlock(runs, task.id)], task.title),
          section('Findings', [findingsBlock(runs)]),
          section('To read', [{ rows: commands, indent: 2 }]),
        ),
      ),
  };
}

/** `r3`, `3` and `TASK-001.r3` name a run, and `rigel` those of an agent. */
function runsNamed(task: Task, item: Item, name?: string): Run[] {
  const runs = runsOf(task, item);
  if (name === undefined) return runs;
  const id = parseRunId(name.replace(/^\d+$/, 'r$&'), task.id);
  const named = runs.filter((run) => run.id === id || run.agent === name.toLowerCase());
  if (named.length > 0) return named;
  const newest = runs.toReversed().map((run) => `${shortRunId(run.id)} (${run.agent})`);
  const hint = runs.length > 0 ? `Its runs are ${some(newest, 10)}.` : 'No agent has worked on it yet.';
  const agents = runs.map(({ agent }) => agent);
  throw new UnknownWord(`${item.id} has no run "${name}".`, hint, name, agents);
}
