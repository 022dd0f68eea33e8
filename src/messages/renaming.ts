import type { Place } from '../store/locate.ts';
import { findMember, rename } from './store/members.ts';
import { repositoryWorkspace } from './store/workspace.ts';

/** Gives an agent a new name, with its inbox. A name that is another's already is simply used from then on. */
export async function followRename(place: Place, former: string, name: string): Promise<void> {
  const { db } = await repositoryWorkspace(place);
  db.write(() => {
    const agent = findMember(db, former);
    const owner = findMember(db, name) ?? agent;
    if (agent?.kind === 'agent' && owner?.id === agent.id) rename(db, agent, name);
  });
}
