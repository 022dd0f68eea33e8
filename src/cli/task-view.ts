import { some } from '../core/phrases.ts';
import type { Item, Task } from '../core/schema.ts';
import { isSubtask, openRuns } from '../core/task.ts';
import { oneLine } from '../render/escape.ts';
import type { Answer } from './call.ts';
import { table } from './output.ts';

/** The item as JSON, or else one line that says what happened to it. */
export function itemAnswer(task: Task, item: Item, text: string): Answer {
  return { data: itemData(task, item), text: () => text };
}

/** A subtask has the same fields as a task, so that one reader serves for both. */
export function itemData(task: Task, item: Item): object {
  if (!isSubtask(item)) return task;
  const criteria = task.criteria.filter(({ id }) => item.criteria.includes(id));
  return { ...item, parent: task.id, priority: item.priority ?? task.priority, criteria, subtasks: [] };
}

export function itemText(task: Task, item: Item): string {
  const isTask = !isSubtask(item);
  const facts = [
    ['State', item.state + (item.duty ? ` (the board's turn: ${item.duty})` : '')],
    ['Priority', item.priority ?? task.priority],
    ['Issue', task.issue?.url],
    ['Beads', item.origin?.tracker === 'beads' ? oneLine(item.origin.id) : ''],
    ['After', item.after?.join(', ')],
    ['Stacked on', task.stackedOn],
    ['Branch', item.branch],
    ['Worktree', item.state === 'done' ? '' : item.worktree],
    ['Files', isSubtask(item) ? item.files.join(', ') : ''],
    [
      'Running',
      openRuns(task, isTask ? undefined : item)
        .map(({ agent, id }) => `${agent} (${id})`)
        .join(', '),
    ],
    ['Pull request', isTask ? task.pr?.url : ''],
  ].filter((fact): fact is string[] => Boolean(fact[1]));
  const criteria = task.criteria
    .filter(({ id }) => !isSubtask(item) || item.criteria.includes(id))
    .flatMap(({ id, status, text, tests, why }) => [
      [`  ${id}`, status, oneLine(text)],
      ...[some(tests, 3, '; '), why].flatMap((line) => (line ? [['', '', `  ${oneLine(line)}`]] : [])),
    ]);
  const subtasks = isTask ? task.subtasks.map(({ id, state, title }) => [`  ${id}`, state, oneLine(title)]) : [];
  return [
    `${item.id}  ${oneLine(item.title)}\n${table(facts)}`,
    task.stop && `Stopped: ${task.stop.reason}\nTo go on: ${resumeCommand(task)}`,
    item.description,
    criteria.length > 0 && `Criteria\n${table(criteria)}`,
    subtasks.length > 0 && `Subtasks\n${table(subtasks)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function resumeCommand({ id, stop }: Task): string {
  return `constellation resume ${id}${stop?.asks ? ` --note '${stop.asks}'` : ''}`;
}
