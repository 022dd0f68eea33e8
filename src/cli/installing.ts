import { oneOf } from '../core/input.ts';
import type { Outcome } from '../install/installing.ts';
import { LAYOUTS } from '../install/layouts.ts';
import { TARGET_NAMES, type Target } from '../install/targets.ts';
import { HARNESSES, type Harness } from '../messages/harness.ts';
import { InputError } from '../system/errors.ts';
import { table } from './terminal/layout.ts';

// What `install` and `uninstall` share.

export interface InstallOptions {
  harness?: string[];
  force?: boolean;
}

const OPTIONS_OF: Record<Target | 'ci', string[]> = {
  mcp: ['harness', 'agent', 'server'],
  hooks: ['harness', 'agent', 'server'],
  skills: ['harness'],
  ci: ['package', 'runner', 'label', 'secret'],
};

/** Refuses an option that none of them would use. */
export function chosenTargets(verb: string, args: string[], options: object): Target[] | 'ci' {
  const names = [...new Set(args.map((arg) => oneOf([...TARGET_NAMES, 'ci'] as const, `something to ${verb}`, arg)))];
  const targets = names.filter((name) => name !== 'ci');
  if (names.includes('ci') && targets.length > 0)
    throw new InputError('ci has nothing to do with a harness.', `Run \`constellation ${verb} ci\` by itself.`);
  const used = names.flatMap((name) => OPTIONS_OF[name]);
  const unused = Object.values(OPTIONS_OF)
    .flat()
    .find((option) => option in options && !used.includes(option));
  if (unused) throw new InputError(`--${unused} does not apply to ${names.join(' or ')}.`, 'Leave it out.');
  return targets.length > 0 ? targets : 'ci';
}

export function chosenHarnesses({ harness = [] }: InstallOptions): Harness[] {
  return [...new Set(harness.map((name) => oneOf(HARNESSES, 'a harness', name)))];
}

export function outcomeText(root: string, { harnesses, reason, files, next }: Outcome): string {
  if (harnesses.length === 0) return 'Nothing of that is installed.';
  const titles = harnesses.map((name) => LAYOUTS[name].title).join(', ');
  const heading = `${titles} in ${root}${reason ? `, since ${reason} (--harness chooses another)` : ''}:`;
  return withSteps(`${heading}\n${table(files.map(({ file, change }) => ['', change, file]))}`, next);
}

export function withSteps(text: string, steps: string[]): string {
  return [text, ...steps.map((step, index) => `${index === 0 ? '\n' : ''}${index + 1}. ${step}`)].join('\n');
}
