import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { HARNESSES, type Harness } from '../messages/harness.ts';
import { packageFile } from '../system/installation.ts';
import { shellLine } from '../system/quote.ts';
import { startingCommand } from './command.ts';
import type { Draft } from './editing/draft.ts';
import { LAYOUTS } from './layouts.ts';
import type { Choices, OwnedFile, Part } from './part.ts';
import { folderAccess, spelledFolder } from './worktree-access.ts';

/** Each skill's file in the package. */
const SKILLS = {
  constellation: 'SKILL.md',
  'mission-orchestrated': 'references/mission-orchestrated/SKILL.md',
  'constellation-etiquette': 'references/constellation-etiquette/SKILL.md',
};

/**
 * Several harnesses read one folder of skills, and the worktree folder's name differs between clones. So each harness
 * has a receipt beside the skills, which says that it uses them and which folder it was given.
 */
export function skillsPart(draft: Draft, harness: Harness, { worktrees }: Choices): Part {
  const { root } = draft.place;
  const { skills } = LAYOUTS[harness];
  const receiptOf = (name: Harness): string => `${skills}/constellation/installed-for-${name}.yml`;
  const isShared = HARNESSES.some((other) => other !== harness && draft.read(receiptOf(other)) !== null);
  const files = Object.entries(SKILLS).map(
    ([name, source]): OwnedFile => ({
      file: `${skills}/${name}/SKILL.md`,
      content: () => skillText(root, source),
      isShared,
    }),
  );
  const given = /^worktrees: "(.*)"/m.exec(draft.read(receiptOf(harness)) ?? '')?.[1];
  const wanted = worktrees && spelledFolder(harness, root, worktrees);
  const receipt: OwnedFile = { file: receiptOf(harness), content: () => `worktrees: "${wanted}"\n` };
  const { pieces, notes } = folderAccess(draft, harness, wanted, given);
  return { name: `${harness} skills`, pieces: [receipt, ...files, ...pieces], notes };
}

/** Links between the skills follow them to their new places. */
function skillText(root: string, source: string): string {
  const text = readFileSync(packageFile(source), 'utf8').replace(/\]\(([^)#]+)/g, (link, target) => {
    const linked = Object.entries(SKILLS).find(([, file]) => file === posix.join(posix.dirname(source), target));
    return linked ? `](../${linked[0]}/SKILL.md` : link;
  });
  const command = shellLine(startingCommand(root));
  if (command === 'constellation' || !/^constellation /m.test(text)) return text;
  const advice = `In this project, run \`${command}\` wherever a command below begins with \`constellation\`.`;
  return text.replace(/^# .*\n/m, (title) => `${title}\n${advice}\n`);
}
