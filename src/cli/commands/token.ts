import { oneOf } from '../../core/input.ts';
import { plural } from '../../core/phrases.ts';
import { requirePerson } from '../../engine/person.ts';
import { plainName } from '../../messages/names.ts';
import { findHub, type Hub } from '../../messages/serve/hub.ts';
import { type Holder, issueToken, listGrants, revokeTokens } from '../../messages/serve/tokens.ts';
import { OWN_WORKSPACE } from '../../messages/store/workspace.ts';
import { InputError } from '../../system/errors.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';
import { table } from '../terminal/layout.ts';

interface Options {
  workspace?: string;
  person?: boolean;
  data?: string;
}

export async function run(call: Call<Options>): Promise<Answer> {
  requirePerson('token');
  const { args, options } = call;
  const action = oneOf(['issue', 'list', 'revoke'], 'an action on tokens', args[0]);
  const hub = findHub(() => call.place, options.data);
  if (action === 'list') return list(hub);
  if (!args[1])
    throw new InputError(`\`token ${action}\` needs a name.`, `Run \`constellation token ${action} NAME\`.`);
  const name = plainName(args[1]);
  const workspace = plainName(options.workspace ?? OWN_WORKSPACE);
  if (action === 'issue') return issue(hub, { name, kind: options.person ? 'person' : 'agent', workspace });
  const revoked = revokeTokens(hub.folder, name, workspace);
  return { data: revoked, text: () => `Revoked ${plural(revoked.length, 'token')}.` };
}

async function issue(hub: Hub, holder: Holder): Promise<Answer> {
  const issued = await issueToken(hub, holder);
  tell(
    `The token of ${holder.name} in the workspace ${holder.workspace} is shown only now. Set it as CONSTELLATION_TOKEN.`,
  );
  return { data: issued, text: () => issued.token };
}

function list({ folder }: Hub): Answer {
  const grants = listGrants(folder);
  const rows = grants.map(({ id, name, kind, workspace, issuedAt }) => [id, name, kind, workspace, issuedAt]);
  const headings = ['ID', 'NAME', 'KIND', 'WORKSPACE', 'ISSUED'];
  return { data: grants, text: () => (rows.length > 0 ? table([headings, ...rows]) : 'There are no tokens.') };
}
