import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { errorCode, KnownError } from './errors.ts';

// Kernel locks: the system frees them when their process dies, so none is ever stale. Their files are never deleted.

export type Release = () => void;

interface LockBinding {
  tryLock(file: number, offset: number, length: number, exclusive: boolean): void;
}

const LONGEST_PAUSE_MS = 25;

let binding: LockBinding | undefined;

/** Takes whichever of the locks is free first. Null once the deadline has passed. */
export async function acquire(paths: string[], deadline: number): Promise<Release | null> {
  for (let pause = 1; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    for (const path of paths) {
      const release = tryAcquire(path);
      if (release) return release;
    }
    if (Date.now() >= deadline) return null;
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
  }
}

export async function withLock<Result>(
  paths: string | string[],
  patienceMs: number,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = await acquire([paths].flat(), Date.now() + patienceMs);
  if (!release) {
    throw new KnownError(
      `Another process has held ${paths} for ${patienceMs / 1000} s.`,
      'Look for a constellation process that is suspended, end it, and try again.',
    );
  }
  try {
    return await work();
  } finally {
    release();
  }
}

export function tryAcquire(path: string): Release | null {
  binding ??= loadBinding();
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'a+');
  try {
    binding.tryLock(file, 0, 0, true);
    return () => closeSync(file);
  } catch (error) {
    closeSync(file);
    if (errorCode(error) === 'EAGAIN' || errorCode(error) === 'EBUSY') return null;
    throw error;
  }
}

/** The package's own loader costs almost half a Node start, so its binary is loaded directly; its version is pinned. */
function loadBinding(): LockBinding {
  const binary = `fs-native-extensions/prebuilds/${process.platform}-${process.arch}/fs-native-extensions.node`;
  try {
    return createRequire(import.meta.url)(binary);
  } catch (error) {
    throw new KnownError(
      `The file lock's binary did not load (${errorCode(error)}).`,
      'Reinstall Constellation. It runs on Linux with glibc (not Alpine), which includes WSL, and on macOS.',
    );
  }
}
