import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { declareBoardCommands } from './declarations/board.ts';
import { declareDecisions } from './declarations/decisions.ts';
import type { Load } from './declarations/declare.ts';
import { declareInstallation } from './declarations/installation.ts';
import { declareMessageCommands } from './declarations/messages.ts';
import { declarePipelineCommands } from './declarations/pipeline.ts';
import { declareViews } from './declarations/views.ts';
import { declareWeb } from './declarations/web.ts';

/** These always print JSON. */
export const ACTION_COMMANDS = ['pipeline', 'mission', 'auto-process', 'next-subtask', 'complete-subtask', 'resume'];

const ACTIONS_HELP = `
Prints one JSON action:
  spawn, retry    give "prompt" to a fresh agent, save its report to "reportFile", run "next"
  spawn-parallel  the same for each of "dispatches", at once
  wait            run "next" if there is one; otherwise other runs are out
  all-done        the pull request is in "pr"
  blocked         exit 3: remove the cause and repeat the call
  stop            exit 4: a person must decide
  parse-error     exit 5: send "prompt" to the same agent, then run "next"`;

export function buildProgram(run: (load: Load, command: Command) => Promise<void>): Command {
  const program = new Command('constellation')
    .description('Takes a feature from idea to pull request with five agents, and proves the work itself.')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .version(manifest.version)
    .addHelpText('after', '\nStart with `init`, then `create --title ...`, then `pipeline ID --exec`.');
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
  declareBoardCommands(command);
  declareViews(command);
  declareWeb(command);
  declarePipelineCommands(command);
  declareDecisions(command);
  declareMessageCommands(command);
  declareInstallation(command);
  command('work <id>', '', () => import('./commands/work.ts'));
  return program;
}

function withCommonOptions(command: Command): Command {
  return command.option('--json', 'print JSON').option('--board <path>', 'use this board (or set CONSTELLATION_BOARD)');
}
