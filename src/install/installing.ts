import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { HARNESSES, type Harness } from '../messages/harness.ts';
import { readSettings } from '../store/settings.ts';
import { InputError } from '../system/errors.ts';
import { missingApprovals } from './approvals.ts';
import { type Identity, identityFlags, identityIn, startingCommand } from './command.ts';
import type { Change, Draft } from './editing/draft.ts';
import { LAYOUTS, TOKEN } from './layouts.ts';
import { installedAs, installPart, type Part, uninstallPart } from './part.ts';
import { TARGETS, type Target } from './targets.ts';
import { makeWorktreeFolder, removeUnusedFolders } from './worktree-access.ts';

export interface Outcome {
  harnesses: Harness[];
  /** Why those, where the user named none. */
  reason?: string;
  files: Change[];
  /** What is left for a person to do. */
  next: string[];
}

const NOT_PORTABLE =
  "These files hold paths of this machine. Before you commit them, put constellation on your PATH or among the project's dependencies, and install again.";

export function install(draft: Draft, targets: Target[], named: Harness[], given: Identity): Outcome {
  const { root } = draft.place;
  if (existsSync(homedir()) && realpathSync(root) === realpathSync(homedir())) {
    throw new InputError(
      `${root} is your home folder, where a harness keeps the settings of all your projects.`,
      "Run this in a project's own repository.",
    );
  }
  const chosen = named.length > 0 ? { harnesses: named } : harnessesOf(draft);
  const parts = chosen.harnesses.flatMap((harness) =>
    targets.map((target) => installTarget(draft, harness, target, given)),
  );
  const next = [
    ...chosen.harnesses.flatMap((harness) => stepsLeft(draft, harness, targets)),
    ...parts.flatMap(({ notes = [] }) => notes),
    ...(given.server ? [`Start the harness with its token in ${TOKEN}.`] : []),
    ...(isAbsolute(startingCommand(root)[0] ?? '') ? [NOT_PORTABLE] : []),
  ];
  if (targets.includes('skills')) makeWorktreeFolder(draft);
  return { ...chosen, files: changesOf(draft, parts), next };
}

/** An agent or server that is left out stays as this target, or else the harness's other one, has it. */
export function installTarget(draft: Draft, harness: Harness, target: Target, given: Identity): Part {
  const earlier = identityOf(draft, harness, target) ?? identityOf(draft, harness, target === 'mcp' ? 'hooks' : 'mcp');
  const choices = target === 'skills' ? { worktrees: readSettings(draft.place).worktrees } : { ...earlier, ...given };
  const part = TARGETS[target](draft, harness, choices);
  installPart(draft, part);
  return part;
}

/** From every harness, unless some are named. */
export function uninstall(draft: Draft, targets: Target[], named: Harness[]): Outcome {
  const harnesses = new Set<Harness>();
  const parts: Part[] = [];
  for (const harness of named.length > 0 ? named : HARNESSES) {
    for (const target of targets) {
      const part = TARGETS[target](draft, harness, {});
      if (!uninstallPart(draft, part)) continue;
      harnesses.add(harness);
      parts.push(part);
    }
  }
  if (!HARNESSES.some((harness) => identityOf(draft, harness, 'skills'))) removeUnusedFolders(draft);
  return { harnesses: [...harnesses], files: changesOf(draft, parts), next: [] };
}

/** Undefined where the target is not installed. */
export function identityOf(draft: Draft, harness: Harness, target: Target): Identity | undefined {
  const text = installedAs(draft, TARGETS[target](draft, harness, {}));
  return text ? identityIn(text) : undefined;
}

export function stepsLeft(draft: Draft, harness: Harness, targets: Target[]): string[] {
  return [disagreement(draft, harness) ?? [], missingApprovals(draft, harness, targets)].flat();
}

/** Hooks under another name than the tools would watch someone else's inbox. */
function disagreement(draft: Draft, harness: Harness): string | undefined {
  const [tools, hooks] = [identityOf(draft, harness, 'mcp'), identityOf(draft, harness, 'hooks')];
  if (!tools || !hooks || String(identityFlags(tools)) === String(identityFlags(hooks))) return undefined;
  return `The tools and hooks of ${LAYOUTS[harness].title} differ in --agent or --server. Give both to \`constellation install mcp hooks --harness ${harness}\`.`;
}

function harnessesOf(draft: Draft): Pick<Outcome, 'harnesses' | 'reason'> {
  const used = HARNESSES.filter(
    (name) =>
      LAYOUTS[name].signs.some((sign) => existsSync(join(draft.place.root, sign))) || identityOf(draft, name, 'skills'),
  );
  return used.length > 0
    ? { harnesses: used, reason: 'the project has settings there' }
    : { harnesses: ['claude'], reason: 'the project has no settings for any harness' };
}

function changesOf(draft: Draft, parts: Part[]): Change[] {
  const files = new Set(parts.flatMap(({ pieces }) => pieces.map(({ file }) => file)));
  return [...files].map((file) => draft.changeOf(file));
}
