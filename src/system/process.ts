import type { Readable } from 'node:stream';
import { execa } from 'execa';

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  /** How much of the end of each stream is kept. */
  keptBytes: number;
  input?: string;
  /** Ends the process early. */
  signal?: AbortSignal;
  /** Keeps stderr within stdout, in the order written. */
  mixed?: boolean;
}

export interface ProcessResult {
  /** Null where it was ended, by the time limit or by a signal. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

const PIPE_GRACE_MS = 200;

// The watcher blocks on a pipe of ours. However we die, that pipe closes and it ends the whole process group.
const WATCHED = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** Runs a program, or a shell line, in a process group that ends when it does, or when we do. */
export async function runProcess(
  command: string | [string, ...string[]],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { cwd, env, signal } = options;
  const common = { cwd, env: { ...env, PWD: cwd }, extendEnv: false, buffer: false, reject: false } as const;
  const words = typeof command === 'string' ? ['sh', '-c', command] : command;
  const [program = '', ...args] = [command].flat();
  const child =
    process.platform === 'win32'
      ? execa(program, args, { ...common, shell: typeof command === 'string' })
      : execa('/bin/sh', ['-c', WATCHED, 'sh', ...words], {
          ...common,
          detached: true,
          stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
        });
  child.stdin.end(options.input);
  const stdout = keepEnd(options.mixed ? [child.stdout, child.stderr] : [child.stdout], options.keptBytes);
  const stderr = keepEnd(options.mixed ? [] : [child.stderr], options.keptBytes);

  let timedOut = false;
  const end = (): void => endGroup(child.pid);
  const limit = setTimeout(() => {
    timedOut = true;
    end();
  }, options.timeoutSeconds * 1000);
  signal?.addEventListener('abort', end);
  child.once('exit', () => {
    clearTimeout(limit);
    end();
    // A daemon that left the group may hold our pipes for ever.
    setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, PIPE_GRACE_MS).unref();
  });
  await child;
  clearTimeout(limit);
  signal?.removeEventListener('abort', end);
  return { exitCode: child.exitCode, timedOut, stdout: stdout(), stderr: stderr() };
}

function keepEnd(streams: Readable[], bytes: number): () => string {
  let chunks: Buffer[] = [];
  let size = 0;
  const compact = (): Buffer => {
    const kept = Buffer.concat(chunks).subarray(-bytes);
    [chunks, size] = [[kept], kept.length];
    return kept;
  };
  for (const stream of streams) {
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > 2 * bytes) compact();
    });
  }
  return () => compact().toString();
}

function endGroup(pid: number | undefined): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') void execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
  else kill(-pid);
}

export function kill(pid: number, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already gone.
  }
}
