import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { BOARD, PERSON } from '../messages/caller.ts';
import { plainName } from '../messages/names.ts';
import { InputError } from '../system/errors.ts';
import { shortSelfCommand } from '../system/installation.ts';
import { TOKEN } from './layouts.ts';

/** What `mcp` and `hook` are told. A blank one is left out. */
export interface Identity {
  agent?: string;
  server?: string;
}

/** The end of the command's first words, whichever installation wrote them. */
export const OUR_PROGRAM = String.raw`(?:^|[\s/\\'"])(?:constellation|board\.cjs|board\.ts)['"]?`;

/** Starts this installation: by its name, as the project's dependency, or else by paths that only this machine has. */
export function startingCommand(root: string): string[] {
  const command = shortSelfCommand();
  const dependency = join(root, 'node_modules', '.bin', 'constellation');
  const isDependency = existsSync(dependency) && realpathSync(dependency) === command.at(-1);
  // The package of that name on npm is another project's, so npx must never fetch it.
  return isDependency ? ['npx', '--no-install', 'constellation'] : command;
}

export function identityFlags({ agent, server }: Identity): string[] {
  return [...(agent ? ['--agent', agent] : []), ...(server ? ['--server', server] : [])];
}

/** Reads the flags back from a shell line or a list of words. */
export function identityIn(text: string): Identity {
  const flag = (name: string): string | undefined => new RegExp(`--${name}["',\\s]+([^"',\\s\\\\]+)`).exec(text)?.[1];
  return { agent: flag('agent'), server: flag('server') };
}

/** Holds only what was given. */
export function checkedIdentity({ agent, server }: Identity): Identity {
  if (server && !(/^https?:\/\/[\w.:/~%+[\]-]+$/i.test(server) && URL.canParse(server))) {
    throw new InputError(
      '--server takes an http or https URL with no query and no credentials, since it is committed with the settings.',
      `Give the URL that \`constellation serve\` prints, and keep the token in ${TOKEN}.`,
    );
  }
  const name = agent && plainName(agent);
  if (name === PERSON.name || name === BOARD.name)
    throw new InputError(`No agent can be called "${name}".`, 'Choose another name.');
  return { ...(name !== undefined && { agent: name }), ...(server !== undefined && { server }) };
}
