import { clip } from '../core/phrases.ts';
import { oneLine } from '../render/escape.ts';

/** What a person most needs to know comes first. */
const REASONS = {
  otherProject: 'Taken for another project with the same ids, and kept apart; --project says otherwise',
  cycle: 'Dependencies left out, because they close a cycle',
  danglingDependency: 'Dependencies left out, because they name nothing in the source or on the board',
  cancelledDependency: 'Dependencies left out, because they name a cancelled task',
  dependencyOnFamily: 'Dependencies left out, because they join a task and its own subtask',
  otherLink: 'Links left out, because they set no order',
  waived: 'Tasks that wait for each other through subtasks, so that one starts without its prerequisite',
  danglingParent: 'Parents left out, because they name nothing in the source or on the board',
  parentCycle: 'Parents left out, because they close a cycle',
  extraParent: 'Parents left out, because a subtask has only one',
  unknownStatus: 'Unknown statuses, taken as todo',
  unknownPriority: 'Unknown priorities, taken as medium',
  sameId: 'Ids used twice: both were taken, the later with a suffix',
  repeated: 'Issues listed twice: the newer was taken',
  begun: 'Changes left out, because the board has begun the task',
  newerHere: 'Changes left out, because the task was changed on this board since',
  notMoved: 'Not placed under their parent, because they had an id already or the board has begun the parent',
  outlivesParent: 'Unfinished children of a finished task, taken as tasks of their own',
  openUnderFinished: 'Unfinished subtasks of a finished task, on which the board will not work',
  renumbered: 'Given a new id, because theirs has been used on this board',
  workLeftBehind: 'Back in todo, because their branch is named for an id that is used here; a note names it',
  workElsewhere: 'Under way: their branches and reports are not part of an export',
  gone: 'No longer in the source, and kept on the board',
  shortened: 'Titles or descriptions shortened',
  notATask: 'Left out, because they are not tasks or were deleted',
  started: 'Started in the source, and in todo here',
  deferred: 'Put off in the source, and in todo here',
};

export interface Note {
  kind: keyof typeof REASONS;
  reason: string;
  count: number;
  examples: string[];
}

const MOST_EXAMPLES = 10;
const LONGEST_EXAMPLE = 200;

/** Counts all that was left out or changed, and keeps a few examples of each kind, so that a report stays small. */
export class Notes {
  /** How many tasks have filled each field that the board has no place for. */
  readonly fieldsLeftOut: Record<string, number> = {};
  private readonly byKind = new Map<string, Note>();

  add(kind: Note['kind'], example: string): void {
    const note = this.byKind.get(kind) ?? { kind, reason: REASONS[kind], count: 0, examples: [] };
    this.byKind.set(kind, note);
    if (note.count++ < MOST_EXAMPLES) note.examples.push(clip(oneLine(example), LONGEST_EXAMPLE));
  }

  leaveOut(record: unknown, fields: string[]): void {
    for (const field of fields) {
      const value = (record as Record<string, unknown>)[field];
      if (Array.isArray(value) ? value.length : value) this.fieldsLeftOut[field] = (this.fieldsLeftOut[field] ?? 0) + 1;
    }
  }

  list(): Note[] {
    return Object.keys(REASONS).flatMap((kind) => this.byKind.get(kind) ?? []);
  }
}
