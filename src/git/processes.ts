import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { type Checkout, findCheckout } from '../store/locate.ts';

interface LiveProcess {
  pid: number;
  parent?: number;
  isGit: boolean;
}

/** These keep credentials or watch files, for the user's own git too. They run on and on, and take no lock. */
const GIT_DAEMON = /(credential-cache|fsmonitor)--daemon/;

/** The ids of the live gits, whoever started them, that work in such a checkout. Off Linux, those of all live gits. */
export function liveGits(isConcerned: (checkout: Checkout) => boolean): number[] {
  const gits = liveProcesses().flatMap(({ pid, isGit }) => (isGit ? pid : []));
  if (process.platform !== 'linux') return gits;
  return gits.filter((pid) => {
    const checkout = ifVisible(() => findCheckout(readlinkSync(`/proc/${pid}/cwd`)));
    return checkout && isConcerned(checkout);
  });
}

/**
 * Of these processes, the gits and what runs under them, such as filters and hooks. That leaves out a daemon that a git
 * once started, which may be an ssh connection that the user's own sessions share by now.
 */
export function gitsAndChildren(pids: number[]): number[] {
  const candidates = liveProcesses().filter(({ pid }) => pids.includes(pid));
  const found = new Set(candidates.flatMap(({ pid, isGit }) => (isGit ? pid : [])));
  for (const above of found) for (const { pid, parent } of candidates) if (parent === above) found.add(pid);
  return [...found];
}

function liveProcesses(): LiveProcess[] {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    return pids.flatMap((pid) => ifVisible(() => linuxProcess(pid)) ?? []);
  }
  if (process.platform === 'win32') {
    const listing = execFileSync('tasklist', ['/nh'], { encoding: 'utf8' });
    return [...listing.matchAll(/^git\.exe +(\d+)/gm)].map(([, pid]) => ({ pid: Number(pid), isGit: true }));
  }
  const listing = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,command='], { encoding: 'utf8' });
  return [...listing.matchAll(/^ *(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    isGit: /(^|\/)git /.test(command) && !GIT_DAEMON.test(command),
  }));
}

function linuxProcess(pid: number): LiveProcess {
  const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(read('stat')) ?? [];
  return { pid, parent: Number(parent), isGit: /^git\b/.test(name) && !GIT_DAEMON.test(read('cmdline')) };
}

/** Null where the process has gone, or is another user's. */
function ifVisible<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}
