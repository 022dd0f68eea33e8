import { appended, someText } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declareInstallation(command: Declare): void {
  command(
    'install <target>',
    'Connect another tool: ci',
    () => import('../commands/install.ts'),
    'ci writes a GitHub Actions workflow that turns a labelled issue into a pull request. Safe to repeat.',
  )
    .option('--package <spec>', "ci: the git URL or tarball to install from (default: the project's dependency)")
    .option('--runner <name>', 'ci: what runs the agents (default: claude)')
    .option('--label <name>', 'ci: the label that starts a job (default: constellation)', someText)
    .option('--secret <name>', "ci: a secret for the runner, in place of its usual key's; repeatable", appended)
    .option('--force', 'overwrite a file that was edited');
  command('uninstall <target>', 'Take back what install wrote', () => import('../commands/uninstall.ts')).option(
    '--force',
    'remove a file that was edited',
  );
  command(
    'ci <step> [issue]',
    'Run a step of the GitHub Actions workflow',
    () => import('../commands/ci.ts'),
    "A job calls `run`, then `finish`. `restore ISSUE` brings an issue's task into a fresh clone, and `save ISSUE` hands it back.",
  ).option('--runner <name>', 'for `run`: what runs the agents');
}
