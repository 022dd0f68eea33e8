import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { type Checkout, findCheckout } from '../store/locate.ts';

/** The ids of the live gits, whoever started them, that work in such a checkout. Off Linux, those of all live gits. */
export function liveGits(isConcerned: (checkout: Checkout) => boolean): number[] {
  if (process.platform === 'win32') {
    const listing = execFileSync('tasklist', ['/nh'], { encoding: 'utf8' });
    return [...listing.matchAll(/^git\.exe +(\d+)/gm)].map(([, pid]) => Number(pid));
  }
  if (process.platform !== 'linux') {
    const listing = execFileSync('ps', ['-A', '-o', 'pid=,command='], { encoding: 'utf8' });
    // The file system monitor runs for ever, and takes no lock.
    return [...listing.matchAll(/^ *(\d+) (?:.*\/)?git (?!.*fsmonitor--daemon)/gm)].map(([, pid]) => Number(pid));
  }
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const checkout = pid > 0 && checkoutOfGit(pid);
      return checkout && isConcerned(checkout);
    });
}

function checkoutOfGit(pid: number): Checkout | null {
  try {
    const isGit = /^git\b/.test(readFileSync(`/proc/${pid}/comm`, 'utf8'));
    return isGit ? findCheckout(readlinkSync(`/proc/${pid}/cwd`)) : null;
  } catch {
    // It has gone, or is another user's.
    return null;
  }
}
