import { resolve } from 'node:path';
import type { Place } from '../../store/locate.ts';
import { messagesFolder, OWN_WORKSPACE, openWorkspace, type Workspace } from '../store/workspace.ts';

/** The workspaces and tokens that one server offers. */
export interface Hub {
  folder: string;
  open(workspace: string): Promise<Workspace>;
}

/** In the folder `data`; without one, those of the repository, its own workspace among them. */
export function findHub(place: () => Place, data?: string): Hub {
  const folder = data ? resolve(data) : messagesFolder(place());
  const opened = new Map<string, Workspace>();
  const open = async (name: string): Promise<Workspace> => {
    const repository = !data && name === OWN_WORKSPACE ? place() : undefined;
    const workspace = opened.get(name) ?? (await openWorkspace(folder, name, repository));
    opened.set(name, workspace);
    return workspace;
  };
  return { folder, open };
}
