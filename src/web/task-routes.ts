import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { parseId } from '../core/ids.ts';
import { oneOf, titleText, wholeTaskId } from '../core/input.ts';
import type { Task } from '../core/schema.ts';
import { findTask } from '../core/task.ts';
import { LONGEST_TEXT, PRIORITIES, WORKFLOW_NAMES } from '../core/vocabulary.ts';
import { createTask } from '../engine/creating.ts';
import { moveTask, rejectTask, resumeTask } from '../engine/deciding.ts';
import { requirePerson } from '../engine/person.ts';
import type { Place } from '../store/locate.ts';
import { DOCUMENTS } from '../views/documents.ts';
import type { TaskSource } from './board-cache.ts';
import { boardView, GROUPS, groupView } from './cards.ts';
import { changes } from './changes.ts';
import { details } from './details.ts';
import { bodyOf, queryOf } from './requests.ts';
import { runText } from './run-text.ts';

export type Outcome = Pick<Task, 'id' | 'state'>;

const text = z.string().trim().max(LONGEST_TEXT);
const someText = text.min(1, 'it may not be blank');
const QUERY = z.object({ search: z.string().max(500).default(''), page: z.coerce.number().int().min(1).default(1) });
const DRAFT = z.strictObject({
  title: z.string().transform(titleText),
  description: text.default(''),
  priority: z.enum(PRIORITIES).default('medium'),
  workflow: z.enum(WORKFLOW_NAMES).default('pipeline'),
  criteria: z.array(someText).default([]),
});

export function taskRoutes(place: Place, tasks: TaskSource, tell: (message: string) => void): Hono {
  const taskOf = async (c: Context): Promise<Task> =>
    findTask({ tasks: await tasks() }, parseId(c.req.param('id') ?? '').task);
  const decision = (name: string, decide: (id: string, c: Context) => Promise<Task>) => async (c: Context) => {
    requirePerson(name);
    return c.json(outcome(await decide(wholeTaskId(c.req.param('id')), c)));
  };
  return new Hono()
    .get('/board', async (c) => c.json(await boardView(place, await tasks(), queryOf(c, QUERY).search)))
    .get('/board/:group', async (c) => {
      const { search, page } = queryOf(c, QUERY);
      const group = oneOf(GROUPS, 'a state', c.req.param('group'));
      return c.json(await groupView(place, await tasks(), group, search, page));
    })
    .get('/tasks/:id', async (c) => c.json(await details(place, await taskOf(c))))
    .get('/tasks/:id/changes', async (c) => c.json(await changes(place, await taskOf(c), queryOf(c, QUERY).page)))
    .get('/tasks/:id/runs/:run/:kind', async (c) => {
      const task = await taskOf(c);
      const kind = oneOf(DOCUMENTS, "one of a run's texts", c.req.param('kind'));
      return c.json(await runText(place, task, `${task.id}.${c.req.param('run')}`, kind));
    })
    .post('/tasks', async (c) => c.json(outcome((await createTask(place, await bodyOf(c, DRAFT))).task), 201))
    .post(
      '/tasks/:id/approve',
      decision('move', (id) => moveTask(place, id, 'done', tell)),
    )
    .post(
      '/tasks/:id/reject',
      decision('reject', async (id, c) => rejectTask(place, id, (await bodyOf(c, z.object({ note: someText }))).note)),
    )
    .post(
      '/tasks/:id/resume',
      decision('resume', async (id, c) =>
        resumeTask(place, id, (await bodyOf(c, z.object({ note: text.optional() }))).note),
      ),
    );
}

function outcome({ id, state }: Task): Outcome {
  return { id, state };
}
