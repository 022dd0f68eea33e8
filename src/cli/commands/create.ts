import { addSubtask } from '../../core/decisions.ts';
import { parseId } from '../../core/ids.ts';
import type { Board, Task } from '../../core/schema.ts';
import { findItem, findTask, newTask } from '../../core/task.ts';
import { PRIORITIES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import type { Place } from '../../store/locate.ts';
import { takeTaskId } from '../../store/numbering.ts';
import { updateBoard, updateTask } from '../../store/write.ts';
import { InputError } from '../../system/errors.ts';
import { description, oneOf, wholeTaskId } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../task-view.ts';

interface Options {
  title: string;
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

export async function run({ place, options }: Call<Options>): Promise<Answer> {
  const text = { title: options.title, description: (await description(options)) ?? '' };
  const after = [...new Set(options.after?.flatMap((ids) => ids.split(',')))];
  const priority = oneOf(PRIORITIES, 'a priority', options.priority);
  const workflow = oneOf(WORKFLOW_NAMES, 'a workflow', options.workflow);
  if (options.parent !== undefined) return createSubtask(place, wholeTaskId(options.parent), text, after);

  const base = options.base && (await (await import('../../git/base.ts')).lastingName(place.root, options.base));
  const noTests = typeof options.tests === 'string' ? options.tests : undefined;
  const [task] = await updateBoard(place, (board) => {
    const prerequisites = after.length > 0 ? after.map((id) => prerequisite(board, id)) : undefined;
    const draft = {
      ...text,
      priority,
      workflow,
      criteria: options.criterion ?? [],
      after: prerequisites,
      base,
      noTests,
    };
    return [newTask(takeTaskId(place, board), draft, new Date().toISOString())] as [Task];
  });
  return itemAnswer(task, task, `Created ${task.id}. Next: constellation pipeline ${task.id} --exec`);
}

async function createSubtask(
  place: Place,
  parent: string,
  text: Pick<Task, 'title' | 'description'>,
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
