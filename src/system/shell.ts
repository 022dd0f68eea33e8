import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { childEnvironment } from './environment.ts';

export interface ShellResult {
  /** Null where it was ended, by the time limit or by a signal. */
  exitCode: number | null;
  timedOut: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

const KEPT_OUTPUT = 6000;
const PIPE_GRACE_MS = 200;
const KEYS = /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER|CURSOR|GH|GITHUB)_(\w+_)?(KEY|TOKEN)$/;

// The watcher blocks on our pipe. However we die, the pipe closes and it ends the whole process group.
const WATCHED = 'exec 3<&0 </dev/null; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec sh -c "$1" 3<&-';

/** Runs a line from the settings, without the model's or GitHub's keys. No process of it outlives the call. */
export async function runShell(line: string, cwd: string, timeoutSeconds: number): Promise<ShellResult> {
  const inherited = Object.entries(childEnvironment()).filter(([name]) => !KEYS.test(name));
  const env = { ...Object.fromEntries(inherited), CI: 'true', PWD: cwd };
  const options = { cwd, env, extendEnv: false, buffer: false, reject: false } as const;
  const child =
    process.platform === 'win32'
      ? execa(line, { ...options, shell: true, stdin: 'ignore' })
      : execa('sh', ['-c', WATCHED, 'sh', line], { ...options, detached: true });
  const streams = [child.stdout, child.stderr];
  let output = '';
  for (const stream of streams) {
    const decoder = new StringDecoder();
    stream.on('data', (chunk: Buffer) => {
      output = (output + decoder.write(chunk)).slice(-KEPT_OUTPUT);
    });
  }
  let timedOut = false;
  const limit = setTimeout(() => {
    timedOut = true;
    endGroup(child.pid);
  }, timeoutSeconds * 1000);
  child.once('exit', () => {
    clearTimeout(limit);
    endGroup(child.pid);
    // A daemon that left the group may hold our pipes for ever.
    setTimeout(() => {
      for (const stream of streams) stream.destroy();
    }, PIPE_GRACE_MS).unref();
  });
  await child;
  clearTimeout(limit);
  return { exitCode: child.exitCode, timedOut, output: stripVTControlCharacters(output).trim() };
}

/** How a line that did not succeed ended, to follow its name in a sentence. */
export function describeEnd({ exitCode, timedOut }: ShellResult): string {
  if (timedOut) return 'did not finish within test.timeoutSeconds';
  return exitCode === null ? 'was killed' : `exited with ${exitCode}`;
}

function endGroup(pid: number | undefined): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    void execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already gone.
  }
}
