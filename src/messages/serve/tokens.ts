import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../system/errors.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';
import { newToken, tokenHash } from '../../system/http-guard.ts';
import type { Caller } from '../caller.ts';
import { admit, findMember } from '../store/members.ts';
import type { Hub } from './hub.ts';

// One file for each token, named for its hash. Looking one up compares no secret, and a revocation holds at once.

/** What a token decides. */
export interface Holder extends Pick<Caller, 'name' | 'kind'> {
  workspace: string;
}

/** What is kept of a token. */
export interface Grant extends Holder {
  id: string;
  issuedAt: string;
}

const ID_LENGTH = 8;
/** By this, redaction knows a token wherever it turns up. */
const PREFIX = 'cnstl_';

export async function issueToken(hub: Hub, holder: Holder): Promise<Grant & { token: string }> {
  const { db } = await hub.open(holder.workspace);
  // From now on the name can be written to, and nobody else can take it.
  const member = admit(db, holder);
  const other = listGrants(hub.folder).find(
    ({ name, workspace }) =>
      workspace === holder.workspace && name !== holder.name && findMember(db, name)?.id === member.id,
  );
  if (other) {
    throw new InputError(
      `The holder of the token of ${other.name} has taken the name "${holder.name}", and would read its messages.`,
      `Choose another name, or issue the token to ${other.name} if they are the same.`,
    );
  }
  const token = PREFIX + newToken();
  const hash = tokenHash(token);
  const grant = { id: hash.slice(0, ID_LENGTH), ...holder, issuedAt: new Date().toISOString() };
  writeDurably(grantFile(hub.folder, hash), JSON.stringify(grant));
  return { ...grant, token };
}

export function findGrant(folder: string, token?: string): Grant | null {
  return token ? readOwnJson(grantFile(folder, tokenHash(token))) : null;
}

export function listGrants(folder: string): Grant[] {
  return grantFiles(folder)
    .flatMap((file) => readOwnJson<Grant>(file) ?? [])
    .sort((a, b) => a.issuedAt.localeCompare(b.issuedAt));
}

/** The token with that id, or all that were issued to that name in the workspace. */
export function revokeTokens(folder: string, idOrName: string, workspace: string): Grant[] {
  const revoked = grantFiles(folder).flatMap((file) => {
    const grant = readOwnJson<Grant>(file);
    if (grant?.id !== idOrName && !(grant?.name === idOrName && grant.workspace === workspace)) return [];
    rmSync(file, { force: true });
    return [grant];
  });
  if (revoked.length > 0) return revoked;
  throw new InputError(
    `No token has the id "${idOrName}", or that name in the workspace "${workspace}".`,
    'See `constellation token list`.',
  );
}

function grantFile(folder: string, hash: string): string {
  return join(folder, 'tokens', `${hash}.json`);
}

function grantFiles(folder: string): string[] {
  const tokens = join(folder, 'tokens');
  const names = existsSync(tokens) ? readdirSync(tokens) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => join(tokens, name));
}
