import { existsSync } from 'node:fs';
import type { Place } from '../store/locate.ts';
import { findMember, rename } from './store/members.ts';
import { messagesFolder, OWN_WORKSPACE, repositoryWorkspace, workspaceFile } from './store/workspace.ts';

/**
 * Gives an agent a new name, with its inbox, unless it is still needed under one of the names `inUse`.
 * A name that is another's already is simply used from then on.
 */
export async function followRename(place: Place, former: string, name: string, inUse: string[]): Promise<void> {
  if (!existsSync(workspaceFile(messagesFolder(place), OWN_WORKSPACE))) return;
  const { db } = await repositoryWorkspace(place);
  db.write(() => {
    const agent = findMember(db, former);
    if (agent?.kind !== 'agent' || (findMember(db, name) ?? agent).id !== agent.id) return;
    if (!inUse.some((other) => other !== name && findMember(db, other)?.id === agent.id)) rename(db, agent, name);
    // An old name of that agent's is set free, or the two would go on sharing an inbox.
    else if (name !== agent.name && !inUse.includes(name)) db.run('DELETE FROM names WHERE name = :name', { name });
  });
}
