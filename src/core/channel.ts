export const CHANNEL_RULE = 'up to 64 letters, digits and . _ / -, starting with a letter or digit';

/** In lower case, without the #. Null where it cannot be a channel's name. */
export function parseChannel(given: string): string | null {
  const name = given.trim().replace(/^#/, '').toLowerCase().normalize();
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._/-]{0,63}$/u.test(name) ? name : null;
}
