import { requirePerson } from '../../engine/person.ts';
import { PERSON } from '../../messages/caller.ts';
import { fullTranscript } from '../../messages/transcript.ts';
import { InputError } from '../../system/errors.ts';
import type { Answer, Call } from '../call.ts';
import { linkOf, type ServerOption } from '../talking.ts';

interface Options extends ServerOption {
  after?: number;
  limit?: number;
  markRead?: boolean;
}

export async function run(call: Call<Options>): Promise<Answer> {
  requirePerson('inbox');
  const { after, limit, markRead } = call.options;
  const [name] = call.args;
  if (markRead && name) throw new InputError('--mark-read is for your own inbox.', 'Leave out the name.');
  const link = await linkOf(call);
  const page = await link(PERSON, 'read_inbox', { name, after, limit });
  const { items, more } = page;
  if (markRead) await link(PERSON, 'mark_read', { ids: items.map(({ id }) => id) });
  const next = more ? `\n\nMore: --after ${items.at(-1)?.id}` : '';
  return { data: page, text: () => `${fullTranscript(items) || 'No unread messages.'}${next}` };
}
