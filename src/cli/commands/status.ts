import { clip, plural } from '../../core/phrases.ts';
import type { Task } from '../../core/schema.ts';
import { openRuns } from '../../core/task.ts';
import { STATES, type State } from '../../core/vocabulary.ts';
import { oneLine } from '../../render/escape.ts';
import { readBoard } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { duration, table } from '../output.ts';
import { resumeCommand } from '../task-view.ts';

interface Status {
  total: number;
  counts: Record<State, number>;
  needsPerson: { task: string; title: string; reason: string; command: string }[];
  running: { task: string; title: string; run?: string; agent: string; model?: string; startedAt: string }[];
  /** How many entries each list leaves out, to stay within 4 KB. */
  more: { needsPerson: number; running: number };
}

const LIST_BYTES = 1750;
const MOST_ENTRIES = 12;

export async function run({ place }: Call): Promise<Answer> {
  const { tasks } = await readBoard(place);
  const counts = Object.fromEntries(STATES.map((state) => [state, 0])) as Status['counts'];
  for (const task of tasks) counts[task.state]++;
  const live = tasks.filter(({ state }) => state !== 'cancelled');
  const waiting = [...live.filter(({ stop }) => stop), ...live.filter(({ state }) => state === 'human-test')];
  const busy = live.flatMap(activity);
  const needsPerson = withinBytes(waiting.slice(0, MOST_ENTRIES).map(request));
  const running = withinBytes(
    busy.slice(0, MOST_ENTRIES).map((entry) => ({ ...entry, title: short(entry.title, 50) })),
  );
  const more = { needsPerson: waiting.length - needsPerson.length, running: busy.length - running.length };
  const status: Status = { total: tasks.length, counts, needsPerson, running, more };
  return { data: status, text: () => describe(status) };
}

function request(task: Task): Status['needsPerson'][number] {
  const entry = { task: task.id, title: short(task.title, 50) };
  if (task.stop) return { ...entry, reason: short(task.stop.reason, 200), command: resumeCommand(task) };
  return {
    ...entry,
    reason: short(`Try ${task.pr?.url ?? task.branch}, then accept or reject it.`, 200),
    command: `constellation move ${task.id} done`,
  };
}

function activity(task: Task): Status['running'] {
  const { title } = task;
  if (task.duty && !task.stop) return [{ task: task.id, title, agent: 'board', startedAt: task.updatedAt }];
  return openRuns(task).map(({ item, id, agent, model, startedAt }) => ({
    task: item,
    title,
    run: id,
    agent,
    model,
    startedAt,
  }));
}

function short(text: string, length: number): string {
  return clip(oneLine(text), length);
}

function withinBytes<Entry>(entries: Entry[]): Entry[] {
  let bytes = 0;
  return entries.filter((entry) => {
    bytes += Buffer.byteLength(JSON.stringify(entry));
    return bytes <= LIST_BYTES;
  });
}

function describe({ total, counts, needsPerson, running, more }: Status): string {
  if (total === 0) return 'The board is empty. Add a task: constellation create --title "..."';
  const section = (title: string, body: string, rest: number): string =>
    body ? `${title}\n${body}${rest > 0 ? `\n  and ${rest} more` : ''}` : '';
  const requests = needsPerson.map(
    ({ task, title, reason, command }) => `  ${task}  ${title}\n    ${reason}\n    ${command}`,
  );
  const runs = running.map(({ task, agent, model, startedAt, title }) => [
    `  ${task}`,
    agent,
    model ?? '',
    duration((Date.now() - Date.parse(startedAt)) / 1000),
    title,
  ]);
  const tally = STATES.filter((state) => counts[state] > 0).map((state) => `${counts[state]} ${state}`);
  return [
    section('Needs you', requests.join('\n'), more.needsPerson),
    section('Running', table(runs), more.running),
    `${plural(total, 'task')}: ${tally.join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
