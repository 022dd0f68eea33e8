import type { Command } from 'commander';
import type { Declare } from './declare.ts';

const SET_UP = `
Add the line for your shell to its start-up file:
  bash  eval "$(constellation completion bash)"
  zsh   source <(constellation completion zsh)     (after compinit)
  fish  constellation completion fish | source`;

export function declareCompletion(command: Declare, program: Command): void {
  command(
    'completion <shell>',
    'Print the completion script for bash, zsh or fish',
    () => import('../commands/completion.ts'),
  ).addHelpText('after', SET_UP);
  command('candidates [words...]', '', async () => (await import('../completion/candidates.ts')).completer(program));
}
