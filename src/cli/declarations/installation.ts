import { HARNESSES } from '../../messages/harness.ts';
import { appended, someText } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declareInstallation(command: Declare): void {
  const harnesses = `${HARNESSES.join(', ')}; repeatable`;
  command(
    'install <target...>',
    'Connect your agents or your CI: mcp, hooks, skills, ci',
    () => import('../commands/install.ts'),
    "mcp, hooks and skills go into a harness's project settings: the message tools, the hooks that deliver messages, and " +
      'the skills with access to the worktree folder. ci writes a GitHub Actions workflow that turns a labelled issue into ' +
      'a pull request. Safe to repeat; options that are left out stay as they were.',
  )
    .option(
      '--harness <name>',
      `${harnesses} (default: those that the project has settings for, else claude)`,
      appended,
    )
    .option('--agent <name>', "mcp, hooks: the agent's name ('' for the default, the harness's)")
    .option('--server <url>', "mcp, hooks: use that `serve`, with the token in CONSTELLATION_TOKEN ('' for none)")
    .option('--package <spec>', "ci: the git URL or tarball to install from (default: the project's dependency)")
    .option('--runner <name>', 'ci: what runs the agents (default: claude)')
    .option('--label <name>', 'ci: the label that starts a job (default: constellation)', someText)
    .option('--secret <name>', "ci: a secret for the runner, in place of its usual key's; repeatable", appended)
    .option('--force', 'overwrite a file that was edited, or follow a link out of the checkout');
  command('uninstall <target...>', 'Take back what install wrote', () => import('../commands/uninstall.ts'))
    .option('--harness <name>', `${harnesses} (default: all)`, appended)
    .option('--force', 'remove a file that was edited, or follow a link out of the checkout');
  command(
    'ci <step> [issue]',
    'Run a step of the GitHub Actions workflow',
    () => import('../commands/ci.ts'),
    "A job calls `run`, then `finish`. `restore ISSUE` brings an issue's task into a fresh clone, and `save ISSUE` hands it back.",
  ).option('--runner <name>', 'for `run`: what runs the agents');
}
