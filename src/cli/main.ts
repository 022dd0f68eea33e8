import { type Command, CommanderError } from 'commander';
import { printable } from '../render/escape.ts';
import { locate, type Place } from '../store/locate.ts';
import { Blocked, errorCode, errorMessage, InputError, KnownError, UnknownWord } from '../system/errors.ts';
import type { Answer, Call } from './call.ts';
import { print, tell } from './output.ts';
import { ACTION_COMMANDS, buildProgram } from './program.ts';

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space, then run the same command again; nothing confirmed is lost.',
  EACCES: 'Get write access to that path, then run the same command again.',
  EPERM: 'Get write access to that path, then run the same command again.',
  EROFS: 'That file system is read-only. Run the command where it can be written.',
};

/** The one place that prints a result or an error, and sets the exit code. */
export async function main(argv: string[]): Promise<void> {
  let json = argv.includes('--json');
  let board = process.env.CONSTELLATION_BOARD;
  let place: Place | undefined;
  const findPlace = (): Place => {
    place ??= locate(process.cwd(), board);
    return place;
  };
  const program = buildProgram(async (load, command) => {
    const options = command.optsWithGlobals();
    board = options.board ?? board;
    json = Boolean(options.json) || ACTION_COMMANDS.includes(command.name());
    const call: Call<never> = {
      get place(): Place {
        return findPlace();
      },
      args: command.args,
      options: options as never,
    };
    show(await (await load()).run(call), json);
  });
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (error instanceof CommanderError && error.code === 'commander.help' && program.args.length === 0) {
      tell(program.helpInformation().trimEnd());
      process.exitCode = 2;
      return;
    }
    const command = program.commands.find((each) => each.name() === program.args[0])?.name();
    const known = explain(error, program, command);
    const { message: cause, hint, exitCode } = known;
    const message =
      cause +
      (known instanceof UnknownWord ? await (await import('./suggesting.ts')).suggestion(known, findPlace) : '');
    const printsAction = ACTION_COMMANDS.includes(command ?? '');
    const action = printsAction && error instanceof Blocked ? 'blocked' : undefined;
    if (json || printsAction) print(JSON.stringify({ action, error: message, hint }));
    else tell(`${message}\n${hint}`);
    process.exitCode = exitCode;
  }
}

function show({ data, text, view, exitCode }: Answer, json: boolean): void {
  process.exitCode = exitCode;
  if (data === undefined) return;
  if (view && !json) print(view());
  else print(text && !json ? printable(text()) : JSON.stringify(data));
}

function explain(error: unknown, program: Command, command: string | undefined): KnownError {
  if (error instanceof KnownError) return error;
  if (error instanceof CommanderError && error.code === 'commander.help') {
    const asked = program.args.at(-1) ?? '';
    const names = program
      .createHelp()
      .visibleCommands(program)
      .map((each) => each.name());
    return new UnknownWord(`unknown command '${asked}'.`, 'See `constellation --help`.', asked, names);
  }
  if (error instanceof CommanderError) {
    return new InputError(
      error.message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1'),
      `See \`constellation ${command ? `${command} ` : ''}--help\`.`,
    );
  }
  if (process.env.CONSTELLATION_DEBUG) console.error(error);
  const unforeseen = 'This may be a bug. Run it again with CONSTELLATION_DEBUG=1 for the details to report.';
  return new KnownError(errorMessage(error), SYSTEM_HINTS[errorCode(error) ?? ''] ?? unforeseen);
}
