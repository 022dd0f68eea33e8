import { createCipheriv, createDecipheriv, createHmac, hkdfSync } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { STATE_KEY } from '../../install/workflow.ts';
import { Blocked } from '../../system/errors.ts';

// Saved state holds commits that no scan has passed, and anyone can fetch it from a public repository.

export interface Keys {
  cipher: Buffer;
  nonce: Buffer;
}

const CIPHER = 'aes-256-gcm';
const SHORTEST_KEY = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Takes the key out of the environment, so that no agent or test inherits it. */
export function takeKeys(): Keys {
  const secret = process.env[STATE_KEY]?.trim() ?? '';
  delete process.env[STATE_KEY];
  if (secret.length < SHORTEST_KEY) {
    throw new Blocked(
      `${STATE_KEY} is not set, or has fewer than ${SHORTEST_KEY} characters. It encrypts the saved state.`,
      `Make one with \`openssl rand -hex 32\`, keep it, and store it with \`gh secret set ${STATE_KEY}\`.`,
    );
  }
  const derive = (purpose: string): Buffer => Buffer.from(hkdfSync('sha256', secret, 'constellation', purpose, 32));
  return { cipher: derive('cipher'), nonce: derive('nonce') };
}

/** The nonce comes from the content, so a file that has not changed seals to the same text, which git stores once. */
export function seal(keys: Keys, name: string, content: Buffer): string {
  const packed = gzipSync(content);
  const nonce = createHmac('sha256', keys.nonce).update(`${name}\0`).update(packed).digest().subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keys.cipher, nonce).setAAD(Buffer.from(name));
  return Buffer.concat([nonce, cipher.update(packed), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

/** Null where it was sealed with another key or under another name, or was changed since. */
export function unseal(keys: Keys, name: string, sealed: string): Buffer | null {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, keys.cipher, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(-TAG_BYTES));
    return gunzipSync(Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]));
  } catch {
    return null;
  }
}
