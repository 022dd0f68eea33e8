import { addSubtask } from '../../core/decisions.ts';
import { parseId } from '../../core/ids.ts';
import type { Board, Task } from '../../core/schema.ts';
import { findItem, findTask, newTask } from '../../core/task.ts';
import { PRIORITIES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import type { Place } from '../../store/locate.ts';
import { takeTaskId } from '../../store/numbering.ts';
import { readBoard } from '../../store/read.ts';
import { updateBoard, updateTask } from '../../store/write.ts';
import { InputError } from '../../system/errors.ts';
import { description, oneOf, titleText, wholeTaskId } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../task-view.ts';

interface Options {
  title?: string;
  issue?: number;
  desc?: string;
  descFile?: string;
  priority: string;
  workflow: string;
  criterion?: string[];
  after?: string[];
  parent?: string;
  base?: string;
  /** Commander reads `--no-tests REASON` as an option `tests` that defaults to true. */
  tests?: string | true;
}

type Request = Pick<Task, 'title' | 'description' | 'issue'>;

export async function run({ place, options }: Call<Options>): Promise<Answer> {
  const after = [...new Set(options.after?.flatMap((ids) => ids.split(',')))];
  const priority = oneOf(PRIORITIES, 'a priority', options.priority);
  const workflow = oneOf(WORKFLOW_NAMES, 'a workflow', options.workflow);
  const madeBefore = (board: Board): Task | undefined =>
    options.issue ? board.tasks.find(({ issue }) => issue?.number === options.issue) : undefined;
  let earlier = options.issue ? madeBefore(await readBoard(place)) : undefined;
  if (earlier) return alreadyMade(earlier);

  const request = await readRequest(place, options);
  if (options.parent !== undefined)
    return createSubtask(place, wholeTaskId(options.parent), { ...request, priority }, after);
  if (workflow === 'quick' && !options.criterion) {
    throw new InputError(
      'A quick task has no planner, so it needs its criteria from you.',
      'Add --criterion TEXT, once for each.',
    );
  }

  const base = options.base && (await (await import('../../git/base.ts')).lastingName(place.root, options.base));
  const noTests = typeof options.tests === 'string' ? options.tests : undefined;
  let task!: Task;
  await updateBoard(place, (board) => {
    // Asked again under the lock: another call may have been reading the same issue.
    earlier = madeBefore(board);
    if (earlier) return [];
    const prerequisites = after.length > 0 ? after.map((id) => prerequisite(board, id)) : undefined;
    const draft = {
      ...request,
      priority,
      workflow,
      criteria: options.criterion ?? [],
      after: prerequisites,
      base,
      noTests,
    };
    task = newTask(takeTaskId(place, board), draft, new Date().toISOString());
    return [task];
  });
  if (earlier) return alreadyMade(earlier);
  return itemAnswer(task, task, `Created ${task.id}. Next: constellation pipeline ${task.id} --exec`);
}

/** Flags outweigh the issue's own words. */
async function readRequest(place: Place, options: Options): Promise<Request> {
  const given = await description(options);
  if (options.issue) {
    const { title, body, ...issue } = await (await import('../../github/issue.ts')).readIssue(
      place.root,
      options.issue,
    );
    return {
      title: options.title ?? titleText(title),
      description: given ?? (await description({ desc: body })) ?? '',
      issue,
    };
  }
  if (!options.title)
    throw new InputError('A task needs --title, or else --issue.', 'See `constellation create --help`.');
  return { title: options.title, description: given ?? '' };
}

function alreadyMade(task: Task): Answer {
  return itemAnswer(task, task, `${task.id} was already made from that issue, and is in ${task.state}.`);
}

async function createSubtask(
  place: Place,
  parent: string,
  text: Pick<Task, 'title' | 'description' | 'priority'>,
  after: string[],
): Promise<Answer> {
  const task = await updateTask(place, parent, (before) => {
    const siblings = after.map((id) => findItem(before, parseId(id).item).id);
    if (siblings.includes(parent))
      throw new InputError('A subtask cannot come after its own task.', 'Name subtasks with --after.');
    return addSubtask(before, { ...text, after: siblings });
  });
  const subtask = task.subtasks.at(-1) ?? task;
  return itemAnswer(task, subtask, `Created ${subtask.id}.`);
}

function prerequisite(board: Board, text: string): string {
  const { id, state } = findTask(board, wholeTaskId(text));
  if (state === 'cancelled')
    throw new InputError(`${id} is cancelled, so nothing can come after it.`, 'Resume it first, or leave it out.');
  return id;
}
