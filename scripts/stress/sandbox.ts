import assert from 'node:assert/strict';
import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Board, Task } from '../../src/core/schema.ts';
import { endMarkedProcesses } from '../../src/system/strays.ts';
import { makeExample, writeFiles } from '../demo/example.ts';
import { BIN } from '../demo/orchestrate.ts';

export interface Ending {
  /** Null where it was killed. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface Launch extends Pick<SpawnOptions, 'uid' | 'gid' | 'env'> {
  /** A shell line to run first, such as `ulimit`. */
  prelude?: string;
}

const PATIENCE_MS = 120_000;

// Real tests, but in the shell, so that the time goes to the board. Each file of test/ is one.
const SUITE = `{ echo '<testsuite>'
for file in test/*.sh; do
  if sh "$file"; then result=; else result='<failure/>'; fi
  echo "<testcase name='$file' file='$file'>$result</testcase>"
done
echo '</testsuite>'; } > junit.xml
`;
export const SETTINGS = { setup: 'echo ready > installed', test: { command: 'sh suite.sh', junit: 'junit.xml' } };

// A scripted gh, which keeps one pull request for each branch in a folder beside itself.
const GH = `#!/bin/sh
for word; do case $word in --head=*) pull="$0-pulls/\${word##*/}" ;; esac; done
url=https://github.localhost/example/shop/pull/1
case "$1 $2" in
  'pr list') [ -d "$pull" ] && echo '[{"url":"'$url'","number":1,"isDraft":false,"isCrossRepository":false,"baseRefName":"main"}]' || echo '[]' ;;
  'pr create') cat > /dev/null; mkdir "$pull" 2> /dev/null && echo $url || { echo 'a pull request already exists' >&2; exit 1; } ;;
  'pr edit') cat > /dev/null ;;
  'pr ready') ;;
  'repo view') echo '{"viewerPermission":"WRITE","isArchived":false}' ;;
  *) exit 1 ;;
esac
`;

/** A repository with a board, a bare remote that stands in for GitHub, and a scripted gh, all inside `home`. */
export class Sandbox {
  root = makeExample();
  readonly home = dirname(this.root);
  /** In the environment of every process that a command starts, however far it has detached itself. */
  readonly mark = `STRESS_${randomUUID().replaceAll('-', '')}`;
  readonly env: NodeJS.ProcessEnv = {
    PATH: [join(this.home, 'bin'), process.env.PATH].join(delimiter),
    HOME: this.home,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'file',
  };

  static async open(): Promise<Sandbox> {
    const box = new Sandbox();
    process.once('exit', box.close);
    const [remote, url] = [join(box.home, 'remote.git'), 'https://github.localhost/example/shop.git'];
    writeFiles(box.home, {
      'bin/gh': GH,
      'bin/gh-pulls/.keep': '',
      '.gitconfig': '[user]\nname = Example\nemail = example@example.invalid\n[safe]\ndirectory = *\n',
    });
    chmodSync(join(box.home, 'bin/gh'), 0o755);
    box.commit(box.root, {
      'constellation.json': JSON.stringify(SETTINGS),
      'suite.sh': SUITE,
      'test/cart.sh': 'grep -q total src/cart.js\n',
    });
    box.git('init', '--bare', '--template=', remote);
    box.git('remote', 'add', 'origin', url);
    box.git('config', `url.${remote}.insteadOf`, url);
    box.git('push', 'origin', 'main');
    // The server is on another machine, so no kill reaches it.
    box.git('config', 'remote.origin.receivepack', `setsid env -u ${box.mark} git-receive-pack`);
    await box.ok('init');
    return box;
  }

  /** Starts a command in a process group of its own. */
  start(args: string[], { prelude, env, ...identity }: Launch = {}): { pid: number; ended: Promise<Ending> } {
    const command = [process.execPath, BIN, ...args, '--json'];
    const [program = '', ...rest] = prelude ? ['sh', '-c', `${prelude} && exec "$@"`, 'sh', ...command] : command;
    const child = spawn(program, rest, {
      ...identity,
      cwd: this.root,
      env: { ...this.env, [this.mark]: '1', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
      timeout: PATIENCE_MS,
      killSignal: 'SIGKILL',
    });
    const exit = new Promise<number | null>((resolve, reject) => child.once('exit', resolve).once('error', reject));
    const ended = Promise.all([exit, text(child.stdout), text(child.stderr)]);
    return {
      pid: child.pid ?? Number.NaN,
      ended: ended.then(([exitCode, stdout, stderr]) => ({ exitCode, stdout, stderr })),
    };
  }

  run(args: string[], launch?: Launch): Promise<Ending> {
    return this.start(args, launch).ended;
  }

  /** The JSON of a command that must succeed. */
  async ok<Answer>(...args: string[]): Promise<Answer> {
    const ending = await this.run(args);
    assert(ending.exitCode === 0, `${args.join(' ')} ${describeEnding(ending)}`);
    return JSON.parse(ending.stdout);
  }

  tasks(): Task[] {
    return (JSON.parse(readFileSync(join(this.root, 'board.json'), 'utf8')) as Board).tasks;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Commits these files, as a person or an agent would. */
  commit(folder: string, files: Record<string, string>): string {
    writeFiles(folder, files);
    this.git('-C', folder, 'add', '--', ...Object.keys(files));
    this.git('-C', folder, 'commit', '-m', `Write ${Object.keys(files)[0]}`);
    return this.git('-C', folder, 'rev-parse', 'HEAD');
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    endMarkedProcesses(this.mark);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  };
}

export async function withSandbox<Result>(work: (box: Sandbox) => Promise<Result>): Promise<Result> {
  const box = await Sandbox.open();
  return work(box).finally(box.close);
}

export function describeEnding({ exitCode, stdout, stderr }: Ending): string {
  return `${exitCode === null ? 'was killed' : `exited with ${exitCode}`}: ${stdout.trim()} ${stderr.trim()}`;
}
