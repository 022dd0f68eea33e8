import { type Harness, HOOK_EVENTS } from '../messages/harness.ts';
import { shellLine } from '../system/quote.ts';
import { type Identity, identityFlags, OUR_PROGRAM, startingCommand } from './command.ts';
import type { Draft } from './editing/draft.ts';
import type { Entry } from './editing/entries.ts';
import { isTable } from './editing/format.ts';
import { LAYOUTS } from './layouts.ts';
import { renderPlugin } from './opencode-plugin.ts';
import { type Part, settingsEdit } from './part.ts';

// A line that goes on, with `&&` say, is the user's own.
const OUR_HOOK = new RegExp(`${OUR_PROGRAM} hook [\\w-]+( --(harness|agent|server) [^\\s;&|]+)*$`);

export function hooksPart(draft: Draft, harness: Harness, identity: Identity): Part {
  const { hooks } = LAYOUTS[harness];
  const name = `${harness} hooks`;
  const start = startingCommand(draft.place.root);
  const flags = ['--harness', harness, ...identityFlags(identity)];
  if ('plugin' in hooks) return { name, pieces: [{ file: hooks.plugin, content: () => renderPlugin(start, flags) }] };

  const entries = HOOK_EVENTS.map(
    (event): Entry => ({
      kind: hooks.kind,
      path: ['hooks', hooks.events[event]],
      value: { command: shellLine([...start, 'hook', event, ...flags]), ...hooks.extra(event) },
      owns: (found) => isTable(found) && OUR_HOOK.test(String(found.command)),
    }),
  );
  return { name, pieces: [settingsEdit(draft, hooks.file, entries)] };
}
