import { connect, type Destination } from '../messages/connect.ts';
import type { Link } from '../messages/operations.ts';
import type { Call } from './call.ts';

export interface ServerOption {
  server?: string;
}

export function destinationOf(call: Call<ServerOption>): Destination {
  return { server: call.options.server, place: () => call.place };
}

export function linkOf(call: Call<ServerOption>): Promise<Link> {
  return connect(destinationOf(call));
}
