import { requirePerson } from '../../engine/person.ts';
import { PERSON } from '../../messages/caller.ts';
import { LONGEST } from '../../messages/limits.ts';
import type { Receipt } from '../../messages/store/posting.ts';
import { readTextInput } from '../../system/text-input.ts';
import type { Answer, Call } from '../call.ts';
import { linkOf, type ServerOption } from '../talking.ts';

interface Options extends ServerOption {
  channel?: string;
  to?: string;
  replyTo?: number;
  decision?: boolean;
}

const MOST_BYTES = 4 * 1024 * Math.ceil(LONGEST.message / 1024);

export async function run(call: Call<Options>): Promise<Answer> {
  requirePerson('say');
  const { channel, to, replyTo, decision } = call.options;
  const words = call.args.join(' ');
  const text = words === '-' ? await readTextInput('-', 'message', MOST_BYTES, 'Pipe in a short UTF-8 text.') : words;
  const link = await linkOf(call);
  const receipt = await link(PERSON, 'send_message', { channel, to, text, reply_to: replyTo, decision });
  return { data: receipt, text: () => describe(receipt) };
}

function describe({ id, notified, unknown, redacted }: Receipt): string {
  return [
    `Posted message ${id}.`,
    notified.length > 0 && `It is in the inbox of ${notified.join(', ')}.`,
    unknown && `Not here yet, and told on arrival: ${unknown.join(', ')}.`,
    redacted && 'What looked like a secret was redacted.',
  ]
    .filter(Boolean)
    .join(' ');
}
