import { existsSync } from 'node:fs';
import type { Harness } from '../messages/harness.ts';
import type { Place } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { Draft } from './editing/draft.ts';
import { identityOf, installTarget, stepsLeft } from './installing.ts';
import { TARGET_NAMES, type Target } from './targets.ts';

export interface Survey {
  installed: Target[];
  /** Those that `install` would change: written by another version or installation, or edited since. */
  outdated: Target[];
  /** What is left for a person to do. */
  next: string[];
}

/** Changes nothing. */
export function survey(place: Place, harness: Harness): Survey {
  const draft = new Draft(place);
  const installed = TARGET_NAMES.filter((target) => identityOf(draft, harness, target));
  return {
    installed,
    outdated: installed.filter((target) => wouldChange(place, harness, target)),
    next: stepsLeft(draft, harness, installed),
  };
}

function wouldChange(place: Place, harness: Harness, target: Target): boolean {
  if (target === 'skills' && !existsSync(readSettings(place).worktrees)) return true;
  const trial = new Draft(place, true);
  return installTarget(trial, harness, target, {}).pieces.some(
    ({ file }) => trial.changeOf(file).change !== 'unchanged',
  );
}
