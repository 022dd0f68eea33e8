import { type Command, CommanderError } from 'commander';
import type { Place } from '../store/locate.ts';
import { errorCode, errorMessage, InputError, KnownError, UnknownWord } from '../system/errors.ts';

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space, then run the same command again; nothing confirmed is lost.',
  EDQUOT: 'Your disk quota is used up. Free some space, then run the same command again; nothing confirmed is lost.',
  EFBIG: 'Raise the file size limit (`ulimit -f`), then run the same command again; nothing confirmed is lost.',
  EACCES: 'Get write access to that path, then run the same command again.',
  EPERM: 'Get write access to that path, then run the same command again.',
  EROFS: 'That file system is read-only. Run the command where it can be written.',
};

/** Any error as a cause, a way out and an exit code. A slip of the keyboard gets the name that was probably meant. */
export async function explain(
  error: unknown,
  program: Command,
  findPlace: () => Place,
): Promise<Pick<KnownError, 'message' | 'hint' | 'exitCode'>> {
  const known = error instanceof CommanderError ? usageError(error, program) : asKnown(error);
  if (!(known instanceof UnknownWord)) return known;
  const { suggestion } = await import('./suggesting.ts');
  return { message: known.message + (await suggestion(known, findPlace)), hint: known.hint, exitCode: known.exitCode };
}

export function calledCommand(program: Command): string | undefined {
  return program.commands.find((command) => command.name() === program.args[0])?.name();
}

function usageError({ code, message }: CommanderError, program: Command): InputError {
  const command = calledCommand(program);
  const isText = code === 'commander.unknownOption' && command === 'say';
  const help = `See \`constellation ${command ? `${command} ` : ''}--help\`.`;
  const hint = isText ? `A text that starts with - goes last, after \`--\`. ${help}` : help;
  if (code !== 'commander.help')
    return new InputError(message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1'), hint);
  const asked = program.args.at(-1) ?? '';
  const visible = program.createHelp().visibleCommands(program);
  return new UnknownWord(
    `unknown command '${asked}'.`,
    hint,
    asked,
    visible.map((each) => each.name()),
  );
}

function asKnown(error: unknown): KnownError {
  if (error instanceof KnownError) return error;
  if (process.env.CONSTELLATION_DEBUG) console.error(error);
  const unforeseen = 'This may be a bug. Run it again with CONSTELLATION_DEBUG=1 for the details to report.';
  return new KnownError(errorMessage(error), SYSTEM_HINTS[errorCode(error) ?? ''] ?? unforeseen);
}
