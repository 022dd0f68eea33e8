import { HARNESSES, type Harness } from '../messages/harness.ts';
import type { Place } from '../store/locate.ts';
import { Draft } from './editing/draft.ts';
import { identityOf } from './installing.ts';

/** An agent that `edit` renames keeps its inbox, unless some harness still goes by the old name. */
export async function keepingInboxes<Result>(place: Place, edit: () => Promise<Result>): Promise<Result> {
  const before = agentNames(place);
  const result = await edit();
  const after = agentNames(place);
  for (const [harness, former] of before) {
    const name = after.get(harness);
    if (!name || [...after.values()].includes(former)) continue;
    const { followRename } = await import('../messages/renaming.ts');
    await followRename(place, former, name);
  }
  return result;
}

/** Of the harnesses whose tools use the repository's own workspace. */
function agentNames(place: Place): Map<Harness, string> {
  const draft = new Draft(place);
  return new Map(
    HARNESSES.flatMap((harness) => {
      const identity = identityOf(draft, harness, 'mcp');
      return identity && !identity.server ? [[harness, identity.agent ?? harness]] : [];
    }),
  );
}
