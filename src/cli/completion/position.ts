import type { Argument, Command, Option } from 'commander';

/** What the word under the cursor is for. */
export interface Position {
  command: Command;
  /** The option or argument whose value it is. */
  slot?: Option | Argument;
  /** What has been typed of the value. */
  typed: string;
  /** What stands before the value in the same word, such as `--state=` or `todo,`. */
  lead: string;
  operands: string[];
  board?: string;
}

/** `words` follow the program's name, and the last of them is under the cursor. */
export function positionOf(program: Command, words: string[]): Position {
  const position: Position = { command: program, typed: '', lead: '', operands: [] };
  const optionNamed = (flag?: string): Option | undefined =>
    position.command.options.find(({ long, required, optional }) => long === flag && (required || optional));
  let awaiting: Option | undefined;
  // Bash makes three words of `--state=todo`.
  for (const word of words.slice(0, -1).flatMap(splitAssignment)) {
    if (word === '=') continue;
    if (word.startsWith('-') && !(awaiting?.required && !awaiting.variadic)) {
      awaiting = optionNamed(word);
    } else if (awaiting) {
      if (awaiting.long === '--board') position.board = word;
      if (!awaiting.variadic) awaiting = undefined;
    } else {
      const named = position.command.commands.find((command) => command.name() === word);
      if (named) position.command = named;
      else position.operands.push(word);
    }
  }
  const last = words.at(-1) ?? '';
  const [flag, value] = splitAssignment(last);
  if (value !== undefined) return withValue({ ...position, slot: optionNamed(flag), lead: `${flag}=` }, value);
  if (last.startsWith('-')) return { ...position, typed: last };
  const { registeredArguments } = position.command;
  const argument =
    registeredArguments[position.operands.length] ?? registeredArguments.find(({ variadic }) => variadic);
  return withValue({ ...position, slot: awaiting ?? argument }, last === '=' ? '' : last);
}

function splitAssignment(word: string): string[] {
  return /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word];
}

function withValue(position: Position, value: string): Position {
  const start = value.lastIndexOf(',') + 1;
  return { ...position, lead: position.lead + value.slice(0, start), typed: value.slice(start) };
}
