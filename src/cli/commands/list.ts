import type { Task } from '../../core/schema.ts';
import { byUrgency } from '../../core/task.ts';
import { STATES } from '../../core/vocabulary.ts';
import { prerequisiteIds } from '../../core/waiting.ts';
import { oneLine } from '../../render/escape.ts';
import type { Place } from '../../store/locate.ts';
import { readBoard } from '../../store/read.ts';
import { oneOf } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { table, tell } from '../output.ts';

export async function run({
  place,
  options,
}: Call<{ state?: string; ready?: boolean; limit?: number }>): Promise<Answer> {
  const state = options.state === undefined ? undefined : oneOf(STATES, 'a state', options.state);
  const { tasks } = await readBoard(place);
  const found = (options.ready ? await readyTasks(place, tasks) : tasks)
    .filter((task) => !state || task.state === state)
    .slice(0, options.limit);
  const row = (task: Task): string[] => [
    task.id,
    task.state + (task.stop ? ' (stopped)' : ''),
    task.priority,
    oneLine(task.title),
  ];
  return { data: found, text: () => table(found.map(row)) || 'No tasks.' };
}

async function readyTasks(place: Place, tasks: Task[]): Promise<Task[]> {
  let ready = tasks.filter((task) => task.state === 'todo' && !task.stop);
  if (ready.some((task) => prerequisiteIds(task).length > 0)) {
    const [{ makeContext }, { prerequisiteFinder }] = await Promise.all([
      import('../../engine/context.ts'),
      import('../../engine/prerequisites.ts'),
    ]);
    const unmet = prerequisiteFinder(makeContext(place, tell), tasks);
    const waiting = new Set<Task>();
    for (const task of ready) if ((await unmet(task)).length > 0) waiting.add(task);
    ready = ready.filter((task) => !waiting.has(task));
  }
  return ready.sort(byUrgency);
}
