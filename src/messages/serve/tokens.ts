import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../system/errors.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';
import { newToken, tokenHash } from '../../system/http-guard.ts';
import type { Caller } from '../caller.ts';

// One file for each token, named for its hash. Looking one up compares no secret, and a revocation holds at once.

/** What a token decides. */
export interface Grant extends Pick<Caller, 'name' | 'kind'> {
  workspace: string;
}

export interface ListedGrant extends Grant {
  id: string;
  issuedAt: string;
}

const ID_LENGTH = 8;

export function issueToken(folder: string, grant: Grant): ListedGrant & { token: string } {
  const token = newToken();
  const hash = tokenHash(token);
  const listed = { id: hash.slice(0, ID_LENGTH), ...grant, issuedAt: new Date().toISOString() };
  writeDurably(grantFile(folder, hash), JSON.stringify(listed));
  return { ...listed, token };
}

export function findGrant(folder: string, token?: string): Grant | null {
  return token ? readOwnJson(grantFile(folder, tokenHash(token))) : null;
}

export function listGrants(folder: string): ListedGrant[] {
  return grantFiles(folder)
    .flatMap((file) => readOwnJson<ListedGrant>(file) ?? [])
    .sort((a, b) => a.issuedAt.localeCompare(b.issuedAt));
}

/** The token with that id, or all that were issued to that name in the workspace. */
export function revokeTokens(folder: string, idOrName: string, workspace: string): ListedGrant[] {
  const revoked = grantFiles(folder).flatMap((file) => {
    const grant = readOwnJson<ListedGrant>(file);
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
