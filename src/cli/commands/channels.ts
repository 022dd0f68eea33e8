import { PERSON } from '../../messages/caller.ts';
import type { Channel } from '../../messages/store/channels.ts';
import type { Answer, Call } from '../call.ts';
import { linkOf, type ServerOption } from '../talking.ts';
import { table } from '../terminal/layout.ts';

export async function run(call: Call<ServerOption>): Promise<Answer> {
  const link = await linkOf(call);
  const channels: Channel[] = [];
  for (let more = true; more; ) {
    const page = await link(PERSON, 'list_channels', { after: channels.at(-1)?.name });
    channels.push(...page.channels);
    more = page.more;
  }
  const rows = channels.map(({ name, messages, at }) => [name, String(messages), at]);
  const none = 'There are no channels yet. Start one with `constellation say --channel general TEXT`.';
  return { data: channels, text: () => (rows.length > 0 ? table([['CHANNEL', 'MESSAGES', 'LATEST'], ...rows]) : none) };
}
