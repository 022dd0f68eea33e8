import type { Harness } from '../messages/harness.ts';
import { type Identity, identityFlags, OUR_PROGRAM, startingCommand } from './command.ts';
import type { Draft } from './editing/draft.ts';
import type { Entry } from './editing/entries.ts';
import { isTable } from './editing/format.ts';
import { LAYOUTS } from './layouts.ts';
import { type Part, settingsEdit } from './part.ts';

const OUR_SERVER = new RegExp(`${OUR_PROGRAM} mcp( |$)`);

export function mcpPart(draft: Draft, harness: Harness, identity: Identity): Part {
  const { mcp, allow } = LAYOUTS[harness];
  const command = [...startingCommand(draft.place.root), 'mcp', ...identityFlags(identity)];
  const server: Entry = {
    kind: 'key',
    path: [...mcp.path, 'constellation'],
    value: mcp.server(command, Boolean(identity.server)),
    owns: (found) => isTable(found) && OUR_SERVER.test([found.command, found.args].flat().join(' ')),
  };
  const pieces: Part['pieces'] = [settingsEdit(draft, mcp.file, [server])];
  if (allow) {
    const { file, path, rule } = allow;
    pieces.push(settingsEdit(draft, file, [{ kind: 'item', path, value: rule, owns: (found) => found === rule }]));
  }
  return { name: `${harness} mcp`, pieces };
}
