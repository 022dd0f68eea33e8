import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { taskId } from '../../src/core/ids.ts';
import { newTask } from '../../src/core/task.ts';
import { write } from '../support/project.ts';
import { FEATURE, playUntil, reach, rigel } from '../support/scripted.ts';

export const TAG = '<img src=x onerror="window.pwned=1">';
export const HOSTILE = `${TAG}<script>window.pwned=1</script>\u001b[31m red\u202e`;
export const SECRET = 'only-in-the-env-file-7f3a9c';
export const WITH_SECRET = {
  files: { '.gitignore': '.env\n', '.env': `API_KEY=${SECRET}\n` },
  settings: { copy: ['.env'] },
};

const REPORT = `## Review\n\n${HOSTILE}

[script](javascript:window.pwned=1) [data](data:text/html,x) [near](/api/board) <mailto:a@example.invalid>
![picture](https://example.invalid/a.png) [docs](https://example.invalid/docs)

| a | b |
|--:|---|
| 1 | 2 |`;

/** Starts the real `ui` on a free port, until the test ends. */
export async function serve(project, { args = [], ...options } = {}) {
  const child = project.start(['ui', '--json', ...args], options);
  const stop = async () => {
    child.kill();
    await child;
  };
  onTestFinished(stop);
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = new URL(JSON.parse(line).url);
  const token = url.searchParams.get('token');
  const api = async (path, body) => {
    const init =
      body === undefined ? {} : { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) };
    const response = await fetch(`${url.origin}/api${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...init,
    });
    return Object.defineProperty(await response.json(), 'status', { value: response.status });
  };
  return { url, token, api, stop };
}

/** Scripted agents take TASK-001 to human-test, failing twice on the way, with hostile text wherever they can put it. */
export async function deliverHostileTask(project, files = {}) {
  let dispatch = await reach(project, 'rigel', {
    create: ['--title', `${HOSTILE} ${SECRET}`, '--desc', `${REPORT}\n\n${SECRET}`],
    plan: { criteria: [{ id: 'AC-01', text: `double(2) is 4 ${HOSTILE}` }] },
  });
  for (const _ of [1, 2]) dispatch = await rigel(project, dispatch, {}, { verdict: 'FAILED', reason: HOSTILE });
  dispatch = await rigel(project, dispatch, { ...FEATURE, '<b>notes.txt': `${HOSTILE}\r\n`, ...files });
  const findings = [{ severity: 'warning', where: 'src/double.js:1', text: HOSTILE }];
  const review = { verdict: 'APPROVED', criteria: { 'AC-01': 'met' }, findings };
  await playUntil(
    project,
    await project.answer({ ...dispatch, next: `${dispatch.next} --cost 0.42` }, review, { prose: REPORT }),
  );
}

/** Puts these tasks on the board at once. Each is given by how it differs from a new one. */
export function seed(project, tasks) {
  const draft = { description: '', priority: 'medium', workflow: 'pipeline', criteria: [] };
  const made = tasks.map((fields, index) => ({
    ...newTask(taskId(index + 1), { ...draft, title: `Task ${index + 1}` }, '2020-01-01T00:00:00.000Z'),
    ...fields,
  }));
  write(project.root, { 'board.json': JSON.stringify({ version: 1, tasks: made }) });
}
