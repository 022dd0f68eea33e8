import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { Blocked, errorMessage } from '../system/errors.ts';
import { decodeText, readIfPresent } from '../system/files.ts';

type Server = [name: string, settings: { url?: unknown } | undefined];

/**
 * A value for `mcp_servers` that turns off the user's and the worktree's, which would run outside the sandbox.
 * That works only by name: what drops them all drops the user's provider or the project's AGENTS.md too.
 */
export function serversOff(codexHome: string, cwd: string): string {
  const entries = new Map<string, string>();
  // Codex skips the file of a project that it does not trust, and then refuses an entry with neither command nor URL.
  for (const [name, settings] of serversIn(join(cwd, '.codex')))
    entries.set(name, `enabled=false,${settings?.url ? 'url="http://off.invalid"' : 'command="off"'}`);
  for (const [name] of serversIn(codexHome)) entries.set(name, 'enabled=false');
  // One table, since a key given to -c is split at every dot, even in quotes.
  return `{${[...entries].map(([name, entry]) => `${JSON.stringify(name)}={${entry}}`).join(',')}}`;
}

function serversIn(folder: string): Server[] {
  const file = join(folder, 'config.toml');
  const content = readIfPresent(file);
  try {
    return content ? Object.entries(parse(decodeText(content)).mcp_servers ?? {}) : [];
  } catch (error) {
    throw new Blocked(
      `The MCP servers in ${file} cannot be turned off, since it is not valid TOML: ${errorMessage(error).split('\n').at(-1)}`,
      'Mend that file, then run the same command again.',
    );
  }
}
