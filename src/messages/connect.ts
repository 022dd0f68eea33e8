import type { Place } from '../store/locate.ts';
import type { Link } from './operations.ts';

export interface Destination {
  /** From `--server`. */
  server?: string;
  /** Asked only where it is needed, since a server can be used from outside any repository. */
  place(): Place;
  /** How long to wait for a busy store or a silent server. */
  patienceMs?: number;
}

/** To the server that is named, or else to the repository's own workspace. */
export async function connect(destination: Destination): Promise<Link> {
  const url = destination.server ?? process.env.CONSTELLATION_SERVER;
  if (url) return (await import('./remote.ts')).remoteLink(url, destination);
  // libsql asks for a process report as it loads, which would otherwise look up the peer of every open socket in DNS.
  Object.assign(process.report, { excludeNetwork: true });
  const { linkTo } = await import('./operations.ts');
  const { repositoryWorkspace } = await import('./store/workspace.ts');
  return linkTo(await repositoryWorkspace(destination.place(), destination.patienceMs));
}

/** For a process that lives on: it connects at the first call, and after a failure at the next. */
export function connectOnDemand(destination: Destination): Link {
  let link: Link | undefined;
  return async (...call): Promise<never> => {
    link ??= await connect(destination);
    return link(...call) as never;
  };
}
