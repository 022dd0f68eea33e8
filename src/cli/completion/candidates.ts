import type { Command } from 'commander';
import { parseId, shortRunId } from '../../core/ids.ts';
import { clip } from '../../core/phrases.ts';
import { AGENTS, PRIORITIES, STATES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import { HARNESSES, HOOK_EVENTS } from '../../messages/harness.ts';
import { oneLine } from '../../render/escape.ts';
import { locate, type Place } from '../../store/locate.ts';
import { readBoard, readTask } from '../../store/read.ts';
import type { CommandModule } from '../call.ts';
import { type Position, positionOf } from './position.ts';
import { FILES, SCRIPTS } from './scripts.ts';

type Candidate = [word: string, description?: string];
type Source = (position: Position) => Promise<Candidate[]>;

const PATH = /file|dir|folder|path/;

/** By `valueName`. */
const SOURCES: Record<string, Source> = {
  id: tasks,
  ids: tasks,
  subtask: subtasks,
  run: runs,
  state: fixed(STATES),
  priority: fixed(PRIORITIES),
  agent: fixed(AGENTS),
  verdict: async () => plain((await import('../../reports/read-verdict.ts')).STATED_VERDICTS),
  target: async () => plain([...(await import('../../install/targets.ts')).TARGET_NAMES, 'ci']),
  event: fixed(HOOK_EVENTS),
  shell: fixed(Object.keys(SCRIPTS)),
  '--parent': tasks,
  '--runner': runners,
  '--workflow': fixed(WORKFLOW_NAMES),
  '--harness': fixed(HARNESSES),
};

/** The hidden command that the completion scripts call. */
export function completer(program: Command): CommandModule {
  return {
    async run({ args }) {
      const position = positionOf(program, args);
      const lines = PATH.test(valueName(position)) ? [FILES] : await candidateLines(position);
      return lines.length > 0 ? { data: lines, text: () => lines.join('\n') } : {};
    },
  };
}

async function candidateLines(position: Position): Promise<string[]> {
  const typed = position.typed.toLowerCase();
  return (await candidates(position))
    .filter(([word]) => word.toLowerCase().startsWith(typed))
    .map(([word, description]) => position.lead + word + (description ? `\t${clip(oneLine(description), 60)}` : ''));
}

async function candidates(position: Position): Promise<Candidate[]> {
  const { command, slot, typed } = position;
  const help = command.createHelp();
  // Where there is no board to read, a key press prints no error.
  if (slot) return (await SOURCES[valueName(position)]?.(position).catch(() => [])) ?? [];
  if (!typed.startsWith('-') && command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), help.subcommandDescription(each)]);
  return help.visibleOptions(command).flatMap(({ long, description }) => (long ? [[long, description]] : []));
}

/** What the declaration calls the value, as in `--state <state>`, or the flag where that says too little. */
function valueName({ slot }: Position): string {
  if (!slot) return '';
  if (!('flags' in slot)) return slot.name();
  const placeholder = /[<[]([\w-]+)/.exec(slot.flags)?.[1] ?? '';
  return placeholder === 'name' || placeholder === 'id' ? `--${slot.name()}` : placeholder;
}

function fixed(words: readonly string[]): Source {
  return async () => plain(words);
}

function plain(words: readonly string[]): Candidate[] {
  return words.map((word) => [word]);
}

/** Subtasks are offered once their task's id has been typed with a hyphen after it. */
async function tasks(position: Position): Promise<Candidate[]> {
  if (/^task-\d+-/i.test(position.typed)) return subtasks(position);
  return (await readBoard(placeOf(position))).tasks.toReversed().map(({ id, title }) => [id, title]);
}

async function subtasks(position: Position): Promise<Candidate[]> {
  const board = await readBoard(placeOf(position));
  return board.tasks.flatMap((task) => task.subtasks.map(({ id, title }): Candidate => [id, title]));
}

async function runs(position: Position): Promise<Candidate[]> {
  const task = await readTask(placeOf(position), parseId(position.operands[0] ?? '').task);
  return task.runs.map(({ id, agent, verdict = '' }) => [shortRunId(id), `${agent} ${verdict}`]);
}

async function runners(position: Position): Promise<Candidate[]> {
  const [{ readSettings }, { runnerNames }] = await Promise.all([
    import('../../store/settings.ts'),
    import('../../runners/choose.ts'),
  ]);
  return plain(runnerNames(readSettings(placeOf(position)).runners));
}

function placeOf({ board }: Position): Place {
  return locate(process.cwd(), board ?? process.env.CONSTELLATION_BOARD);
}
