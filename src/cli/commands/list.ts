import { oneOf } from '../../core/input.ts';
import type { Task } from '../../core/schema.ts';
import { byUrgency } from '../../core/task.ts';
import { PRIORITIES, STATES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import { prerequisiteIds } from '../../core/waiting.ts';
import type { Place } from '../../store/locate.ts';
import { openBoard } from '../../store/read.ts';
import { type Filter, matcher } from '../../views/filter.ts';
import { requestOf } from '../../views/overview.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';
import { priorityMark, stateMark } from '../screens/marks.ts';
import { type Cell, line, toned } from '../terminal/blocks.ts';
import { render } from '../terminal/layout.ts';

interface Options {
  state?: string[];
  priority?: string[];
  workflow?: string[];
  needsYou?: boolean;
  search?: string;
  ready?: boolean;
  limit?: number;
  json?: boolean;
}

const LABELS = { stop: '(stopped) ', stall: '(stalled) ', acceptance: '' };

export async function run({ place, options }: Call<Options>): Promise<Answer> {
  const filter: Filter = {
    states: options.state?.map((state) => oneOf(STATES, 'a state', state)),
    priorities: options.priority?.map((priority) => oneOf(PRIORITIES, 'a priority', priority)),
    workflows: options.workflow?.map((workflow) => oneOf(WORKFLOW_NAMES, 'a workflow', workflow)),
    search: options.search,
  };
  const fits = matcher(filter);
  const matches = (task: Task): boolean => fits(task) && (!options.needsYou || requestOf(place, task) !== null);
  const board = await openBoard(place);
  const tasks = options.ready ? await readyTasks(place, board.current()) : board.each(filter.states);
  const found = firstMatches(tasks, matches, options.limit);
  if (options.json) return { data: [...found] };
  const rows = Array.from(found, (task) => row(place, task));
  const nothing = line(board.lines.length === 0 ? 'No tasks.' : 'No task matches.');
  return { view: () => render([rows.length > 0 ? { rows, clips: true } : nothing]) };
}

function* firstMatches(tasks: Iterable<Task>, matches: (task: Task) => boolean, limit?: number): Generator<Task> {
  let count = 0;
  for (const task of tasks) {
    if (count === limit) return;
    if (!matches(task)) continue;
    count++;
    yield task;
  }
}

function row(place: Place, task: Task): Cell[] {
  const { id, state, priority, title } = task;
  const request = requestOf(place, task);
  const label = request && LABELS[request.kind];
  return [id, stateMark(state), priorityMark(priority), label ? [toned('bad', label), title] : title];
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
