import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { declareBoardCommands } from './declarations/board.ts';
import { declareDecisions } from './declarations/decisions.ts';
import type { Declare, Load } from './declarations/declare.ts';
import { declareInstallation } from './declarations/installation.ts';
import { declareMessageCommands } from './declarations/messages.ts';
import { declarePipelineCommands } from './declarations/pipeline.ts';
import { declareCompletion } from './declarations/shell.ts';
import { declareViews } from './declarations/views.ts';
import { declareWeb } from './declarations/web.ts';
import { withHelp } from './help.ts';

/** These always print JSON. */
export const ACTION_COMMANDS = ['pipeline', 'mission', 'auto-process', 'next-subtask', 'complete-subtask', 'resume'];

const FIRST_STEPS = `
Start with \`init\`, then \`create --title ...\`, then \`pipeline ID --exec\`.
\`constellation COMMAND --help\` gives a command's arguments and options.`;

const ACTIONS_HELP = `
Prints one JSON action:
  spawn, retry    give "prompt" to a fresh agent, save its report to
                  "reportFile", then run "next"
  spawn-parallel  the same for each of "dispatches", at once
  wait            run "next" if there is one; otherwise other runs are out
  all-done        the pull request is in "pr"
  blocked         exit 3: remove the cause and repeat the call
  stop            exit 4: a person must decide
  parse-error     exit 5: send "prompt" to the same agent, then run "next"`;

const GROUPS: [heading: string, declare: (command: Declare, program: Command) => void][] = [
  ['Keep the board:', declareBoardCommands],
  ['Look at it:', declareViews],
  ['Look at it:', declareWeb],
  ['Drive the agents:', declarePipelineCommands],
  ['Decide, as a person:', declareDecisions],
  ['Pass messages:', declareMessageCommands],
  ['Connect other tools:', declareInstallation],
  // Last, since it completes whatever has been declared.
  ['Connect other tools:', declareCompletion],
];

/** Declares no group after that of the `wanted` command: a quick command would feel their cost. */
export function buildProgram(run: (load: Load, command: Command) => Promise<void>, wanted?: string): Command {
  const program = withHelp(new Command('constellation'))
    .description('Takes a feature from idea to pull request with five agents, and proves the work itself.')
    .enablePositionalOptions()
    .exitOverride()
    .version(manifest.version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', FIRST_STEPS);
  withCommonOptions(program);

  const command = (usage: string, summary: string, load: Load, more = ''): Command => {
    const declared = withCommonOptions(program.command(usage, { hidden: !summary }));
    declared.summary(summary).description(`${summary}. ${more}`.trim());
    if (ACTION_COMMANDS.includes(declared.name())) {
      declared.option('--brief', 'keep prompts and reports in files, so that a dispatch fits in 1 KB');
      declared.addHelpText('after', ACTIONS_HELP);
    }
    return declared.action(() => run(load, declared));
  };
  for (const [heading, declare] of GROUPS) {
    program.commandsGroup(heading);
    declare(command, program);
    if (program.commands.some((declared) => declared.name() === wanted)) return program;
  }
  command('work <id>', '', () => import('./commands/work.ts'));
  return program.helpCommand('help [command]', 'Explain a command');
}

function withCommonOptions(command: Command): Command {
  return command.option('--json', 'print JSON').option('--board <path>', 'use this board (or set CONSTELLATION_BOARD)');
}
