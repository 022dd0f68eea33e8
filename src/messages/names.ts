import { CHANNEL_RULE, parseChannel } from '../core/channel.ts';
import { clip } from '../core/phrases.ts';
import { InputError } from '../system/errors.ts';
import { MOST_MENTIONS } from './limits.ts';

const NAME = /^[a-z\d](?:[\w-]{0,38}[a-z\d])?$/;
const CODE = /```[\s\S]*?```|`[^`\n]*`/g;
/** Neither a mail address nor a package such as @types/node. */
const MENTION = /(?<![\w@./-])@([a-z\d](?:[\w-]{0,38}[a-z\d])?)(?!\w|-\w|\/\w)/gi;

/** Of an agent, a person or a workspace: in lower case, without the @. */
export function plainName(given: string): string {
  const name = given.trim().replace(/^@/, '').toLowerCase();
  if (NAME.test(name)) return name;
  throw new InputError(
    `"${clip(given, 50)}" cannot be a name.`,
    'Use up to 40 of a-z, 0-9, - and _, with a letter or digit at each end.',
  );
}

export function channelName(given: string): string {
  const name = parseChannel(given);
  if (name) return name;
  throw new InputError(`"${clip(given, 70)}" cannot be a channel's name.`, `Use ${CHANNEL_RULE}.`);
}

export function mentionsIn(text: string): string[] {
  const found = [...text.replace(CODE, ' ').matchAll(MENTION)].map(([, name = '']) => name.toLowerCase());
  const names = [...new Set(found)];
  if (names.length <= MOST_MENTIONS) return names;
  throw new InputError(
    `The message mentions ${names.length} names, and the limit is ${MOST_MENTIONS}.`,
    'Mention fewer. An @ between backticks mentions nobody.',
  );
}
