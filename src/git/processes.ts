import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { type Checkout, findCheckout } from '../store/locate.ts';

/** The ids of the live gits, whoever started them, that work in such a checkout. Off Linux, those of all live gits. */
export function liveGits(isConcerned: (checkout: Checkout) => boolean): number[] {
  if (process.platform !== 'linux') {
    const [program, ...args] = process.platform === 'win32' ? ['tasklist', '/nh'] : ['ps', '-Ac', '-o', 'comm=,pid='];
    const listing = execFileSync(program, args, { encoding: 'utf8' });
    return [...listing.matchAll(/^git(?:\.exe)? +(\d+)/gm)].map(([, pid]) => Number(pid));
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
