import { taskOfItem } from '../core/ids.ts';
import type { Board, Task } from '../core/schema.ts';
import { isUnfinished, missingTask } from '../core/task.ts';
import type { State } from '../core/vocabulary.ts';
import { prerequisiteIds } from '../core/waiting.ts';
import { FORMAT_VERSION } from './format.ts';

// We write one task to a line, and begin each line with the id, the state and any stop. So a command parses only the
// tasks that it needs, and a write passes the other lines on as bytes.

/** What is known of a task without parsing it. */
export interface Line {
  id: string;
  state: State;
  stop: boolean;
  start: number;
  end: number;
}

type Header = Omit<Board, 'tasks'>;

const NEWLINE = 0x0a;
const TASKS_KEY = ',"tasks":[';
const OPENING = new RegExp(`^\\{"version":${FORMAT_VERSION},(.*,)?"tasks":\\[$`);
const ENDING = '\n]}\n';
const LINE_START = /^\{"id":"([^"]+)","state":"([^"]+)",("stop":)?/;
const LINE_START_BYTES = 64;

export function serializeBoard({ tasks, ...header }: Board): Buffer {
  return Buffer.concat([Buffer.from(opening(header)), ...closing(tasks, true)]);
}

/** Tells our layout from one that a person or `jq` gave the board. */
export function isSerialized(bytes: Buffer): boolean {
  const bodyStart = bytes.indexOf(NEWLINE);
  return (
    OPENING.test(bytes.toString('utf8', 0, Math.max(bodyStart, 0))) &&
    bytes.toString('latin1', bytes.length - ENDING.length) === ENDING &&
    (bodyStart === bytes.length - ENDING.length || lineStart(bytes, bodyStart + 1) !== null)
  );
}

/** A board in the layout that `serializeBoard` gives it. */
export class BoardLines implements Board {
  readonly version = FORMAT_VERSION;
  readonly header: Header;
  readonly #bytes: Buffer;
  readonly #bodyStart: number;
  readonly #bodyEnd: number;
  #lines?: Line[];
  #tasks?: Task[];

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.#bodyStart = bytes.indexOf(NEWLINE);
    this.#bodyEnd = bytes.length - ENDING.length;
    this.header = JSON.parse(`${bytes.toString('utf8', 0, this.#bodyStart - TASKS_KEY.length)}}`);
  }

  get lines(): Line[] {
    this.#lines ??= this.#index();
    return this.#lines;
  }

  /** Parses them all. */
  get tasks(): Task[] {
    this.#tasks ??= [...this.each()];
    return this.#tasks;
  }

  /** Parses one at a time, so that a task which the caller drops is freed at little cost. */
  *each(states?: State[]): Generator<Task> {
    for (const line of this.lines) if (!states || states.includes(line.state)) yield this.parse(line);
  }

  /** As `tasks`, but one whose line stands unchanged in the earlier board is taken from that, and not parsed again. */
  tasksSince(earlier: BoardLines): Task[] {
    this.#tasks ??= this.lines.map((line, index) => {
      const old = earlier.lines[index];
      const isSame = old && this.#bytes.compare(earlier.#bytes, old.start, old.end, line.start, line.end) === 0;
      return (isSame && earlier.tasks[index]) || this.parse(line);
    });
    return this.#tasks;
  }

  /** The unfinished tasks, the named ones, and whatever those come after or are stacked on; in the board's order. */
  current(...named: string[]): Task[] {
    const found = new Map<string, Task>();
    const finished = new Map<string, Line>();
    for (const line of this.lines) {
      if (isUnfinished(line) || named.includes(line.id)) found.set(line.id, this.parse(line));
      else finished.set(line.id, line);
    }
    // A Map's iterator also visits what is added meanwhile.
    for (const task of found.values()) {
      const earlier = isUnfinished(task) ? prerequisiteIds(task).map(taskOfItem) : [];
      for (const id of [...earlier, task.stackedOn ?? '']) {
        const line = finished.get(id);
        if (line && !found.has(id)) found.set(id, this.parse(line));
      }
    }
    return this.lines.flatMap(({ id }) => found.get(id) ?? []);
  }

  parse({ start, end }: Line): Task {
    return JSON.parse(this.#bytes.toString('utf8', start, end));
  }

  find(id: string): Task {
    const line = this.#locate(id);
    if (!line) throw missingTask(id);
    return this.parse(line);
  }

  /** The next revision, in a few pieces. Changed tasks keep their places, and new ones go last. */
  revised(changed: Task[]): Buffer[] {
    const unplaced = new Map(changed.map((task) => [task.id, task]));
    const lines = changed.length === 1 ? changed.flatMap(({ id }) => this.#locate(id) ?? []) : this.lines;
    const pieces: Buffer[] = [Buffer.from(opening(nextRevision(this.header)))];
    let kept = this.#bodyStart;
    for (const { id, start, end } of lines) {
      const task = unplaced.get(id);
      if (!task) continue;
      unplaced.delete(id);
      pieces.push(this.#bytes.subarray(kept, start), Buffer.from(serializeTask(task)));
      kept = end;
    }
    const added = closing([...unplaced.values()], this.#bodyStart === this.#bodyEnd);
    const all = [...pieces, this.#bytes.subarray(kept, this.#bodyEnd), ...added];
    return changed.length === 1 ? all : [Buffer.concat(all)];
  }

  #locate(id: string): Line | undefined {
    const newline = this.#bytes.indexOf(`\n{"id":"${id}"`);
    return newline < 0 ? undefined : this.#lineAt(newline + 1);
  }

  #index(): Line[] {
    const lines: Line[] = [];
    for (let start = this.#bodyStart + 1; start < this.#bodyEnd; ) {
      const line = this.#lineAt(start);
      lines.push(line);
      start = line.end + ',\n'.length;
    }
    return lines;
  }

  #lineAt(start: number): Line {
    const newline = this.#bytes.indexOf(NEWLINE, start);
    const end = newline === this.#bodyEnd ? newline : newline - ','.length;
    const [, id = '', state, stop] = lineStart(this.#bytes, start) ?? [];
    return { id, state: state as State, stop: Boolean(stop), start, end };
  }
}

export function nextRevision<Revised extends Header>(header: Revised): Revised {
  return { ...header, revision: (header.revision ?? 0) + 1 };
}

function opening({ version, ...rest }: Header): string {
  return JSON.stringify({ version, ...rest }).slice(0, -1) + TASKS_KEY;
}

/** The last tasks and the end. A piece for each, since one string could not hold a very large board. */
function closing(tasks: Task[], areFirst: boolean): Buffer[] {
  const lines = tasks.map((task, index) => `${areFirst && index === 0 ? '' : ','}\n${serializeTask(task)}`);
  return [...lines, ENDING].map((text) => Buffer.from(text));
}

function lineStart(bytes: Buffer, start: number): RegExpExecArray | null {
  return LINE_START.exec(bytes.toString('latin1', start, start + LINE_START_BYTES));
}

/** In two halves, since in one object a person's own key such as "2027" would come before the id. */
function serializeTask({ id, state, stop, ...rest }: Task): string {
  return `${JSON.stringify({ id, state, stop }).slice(0, -1)},${JSON.stringify(rest).slice(1)}`;
}
