import { HARNESSES, type Harness } from '../messages/harness.ts';
import type { Place } from '../store/locate.ts';
import { Draft } from './editing/draft.ts';
import { identityOf } from './installing.ts';

/** An agent that `edit` renames keeps its inbox. Where nothing was installed, it had its harness's name. */
export async function keepingInboxes<Result>(place: Place, edit: () => Promise<Result>): Promise<Result> {
  const before = agentNames(place);
  const result = await edit();
  const after = agentNames(place);
  for (const [harness, name] of after) {
    if (name === before.get(harness)) continue;
    const inUse = [...after].flatMap(([other, used]) => (other === harness ? [] : used));
    const { followRename } = await import('../messages/renaming.ts');
    await followRename(place, before.get(harness) ?? harness, name, inUse);
  }
  return result;
}

/** Of the harnesses whose tools, or else hooks, use the repository's own workspace. */
function agentNames(place: Place): Map<Harness, string> {
  const draft = new Draft(place);
  return new Map(
    HARNESSES.flatMap((harness) => {
      const identity = identityOf(draft, harness, 'mcp') ?? identityOf(draft, harness, 'hooks');
      return identity && !identity.server ? [[harness, identity.agent ?? harness]] : [];
    }),
  );
}
