import { type Command, CommanderError } from 'commander';
import { printable, printableJson } from '../render/escape.ts';
import { locate, type Place } from '../store/locate.ts';
import { Blocked } from '../system/errors.ts';
import type { Answer, Call } from './call.ts';
import type { Load } from './declarations/declare.ts';
import { calledCommand, explain } from './failure.ts';
import { print, tell } from './output.ts';
import { ACTION_COMMANDS, buildProgram } from './program.ts';

/** The one place that prints a result or an error, and sets the exit code. */
export async function main(argv: string[]): Promise<void> {
  let json = argv.includes('--json');
  let board = process.env.CONSTELLATION_BOARD;
  let place: Place | undefined;
  const findPlace = (): Place => {
    place ??= locate(process.cwd(), board);
    return place;
  };
  const run = async (load: Load, command: Command): Promise<void> => {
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
  };
  const program = buildProgram(run, argv[2]);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (error instanceof CommanderError && error.code === 'commander.help' && program.args.length === 0) {
      tell(program.helpInformation().trimEnd());
      process.exitCode = 2;
      return;
    }
    const { message, hint, exitCode } = await explain(error, program, findPlace);
    const printsAction = ACTION_COMMANDS.includes(calledCommand(program) ?? '');
    const action = printsAction && error instanceof Blocked ? 'blocked' : undefined;
    if (json || printsAction) print(printableJson({ action, error: message, hint }));
    else tell(`${message}\n${hint}`);
    process.exitCode = exitCode;
  }
}

function show({ data, text, view, exitCode }: Answer, json: boolean): void {
  process.exitCode = exitCode;
  if (view && !json) print(view());
  else if (data !== undefined) print(text && !json ? printable(text()) : printableJson(data));
}
