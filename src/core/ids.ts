import { UnknownId } from '../system/errors.ts';

export interface ParsedId {
  task: string;
  /** The subtask's id, or the task's again. */
  item: string;
}

const ID = /^(?:task-?)?(\d{1,9})(?:-(\d{1,6}))?$/i;

export function isBoardId(text: string): boolean {
  return ID.test(text.trim());
}

/** Reads `TASK-001`, `task-1`, `1` and `1-2` alike. */
export function parseId(text: string): ParsedId {
  const match = ID.exec(text.trim());
  if (!match) {
    throw new UnknownId(
      `"${text}" is not a task id.`,
      'Ids look like TASK-001 or 1; `constellation list` shows them.',
      text,
    );
  }
  const task = taskId(Number(match[1]));
  return { task, item: match[2] ? subtaskId(task, Number(match[2])) : task };
}

/** Reads `TASK-001.r2`, `task-1.r2` and, for the given task, `r2`. Null for anything else. */
export function parseRunId(text: string, task: string): string | null {
  const match = /^(?:(?:task-?)?(\d{1,9})(?:-\d+)?\.)?r(\d{1,9})$/i.exec(text.trim());
  return match && runId(match[1] ? taskId(Number(match[1])) : task, Number(match[2]));
}

/** Spells `ac1` and `AC-1` as `AC-01`, and leaves other ids as they are. */
export function parseCriterionId(text: string): string {
  const match = /^(?:ac[-_ ]?)?(\d{1,4})$/i.exec(text.trim());
  return match ? criterionId(Number(match[1])) : text.trim().toUpperCase();
}

export function taskId(number: number): string {
  return `TASK-${String(number).padStart(3, '0')}`;
}

export function taskNumber(id: string): number {
  return Number(id.slice('TASK-'.length));
}

export function subtaskId(task: string, number: number): string {
  return `${task}-${String(number).padStart(2, '0')}`;
}

export function runId(task: string, number: number): string {
  return `${task}.r${number}`;
}

/** `r2` of `TASK-001.r2`. */
export function shortRunId(id: string): string {
  return id.slice(id.indexOf('.') + 1);
}

export function taskOfItem(id: string): string {
  return id.split('-', 2).join('-');
}

export function taskOfRun(id: string): string {
  return id.slice(0, id.indexOf('.'));
}

export function criterionId(number: number): string {
  return `AC-${String(number).padStart(2, '0')}`;
}
