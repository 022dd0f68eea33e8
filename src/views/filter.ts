import type { Task } from '../core/schema.ts';
import type { Priority, State, WorkflowName } from '../core/vocabulary.ts';

/** A task must satisfy every field that is given, and any one entry of a list. */
export interface Filter {
  states?: State[];
  priorities?: Priority[];
  workflows?: WorkflowName[];
  /** Words that must all occur, in any letter case and order. */
  search?: string;
}

export function matcher({ states, priorities, workflows, search = '' }: Filter): (task: Task) => boolean {
  const words = fold(search).split(/\s+/).filter(Boolean);
  return (task) =>
    (!states || states.includes(task.state)) &&
    (!priorities || priorities.includes(task.priority)) &&
    (!workflows || workflows.includes(task.workflow)) &&
    (words.length === 0 || holdsAll(searchedText(task), words));
}

function searchedText({ id, title, description, criteria, subtasks, issue, origin }: Task): string {
  const parts = [...criteria.map(({ text }) => text), ...subtasks.map((subtask) => subtask.title)];
  return fold([id, title, description, ...parts, issue && `#${issue.number}`, origin?.id].join('\n'));
}

function holdsAll(text: string, words: string[]): boolean {
  return words.every((word) => text.includes(word));
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
