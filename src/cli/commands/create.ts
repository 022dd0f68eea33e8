import { oneOf, titleText, wholeTaskId } from '../../core/input.ts';
import type { Task } from '../../core/schema.ts';
import { PRIORITIES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import { createSubtask, createTask, madeFromIssue } from '../../engine/creating.ts';
import type { Place } from '../../store/locate.ts';
import { readBoard } from '../../store/read.ts';
import { InputError } from '../../system/errors.ts';
import { driveCommand } from '../../views/commands.ts';
import { description } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';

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
  const earlier = options.issue && madeFromIssue(await readBoard(place), options.issue);
  if (earlier) return alreadyMade(earlier);

  const request = { ...(await readRequest(place, options)), priority };
  if (options.parent !== undefined) {
    const parent = await createSubtask(place, wholeTaskId(options.parent), request, after);
    const subtask = parent.subtasks.at(-1) ?? parent;
    return itemAnswer(parent, subtask, `Created ${subtask.id}.`);
  }
  const { task, isNew } = await createTask(place, {
    ...request,
    workflow,
    criteria: options.criterion ?? [],
    after: after.length > 0 ? after.map((id) => wholeTaskId(id)) : undefined,
    base: options.base,
    noTests: typeof options.tests === 'string' ? options.tests : undefined,
  });
  if (!isNew) return alreadyMade(task);
  return itemAnswer(task, task, `Created ${task.id}. Next: ${driveCommand(place, task.id)}`);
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
