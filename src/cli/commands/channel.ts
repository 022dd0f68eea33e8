import { PERSON } from '../../messages/caller.ts';
import type { ChannelQuery } from '../../messages/store/channels.ts';
import { fullTranscript } from '../../messages/transcript.ts';
import type { Answer, Call } from '../call.ts';
import { linkOf, type ServerOption } from '../talking.ts';

export async function run(call: Call<ServerOption & Omit<ChannelQuery, 'channel'>>): Promise<Answer> {
  const { after, before, limit } = call.options;
  const link = await linkOf(call);
  const page = await link(PERSON, 'read_channel', { channel: call.args[0] ?? '', after, before, limit });
  const { messages, more } = page;
  const next = after === undefined ? `--before ${messages[0]?.id}` : `--after ${messages.at(-1)?.id}`;
  return { data: page, text: () => `${fullTranscript(messages) || 'No messages.'}${more ? `\n\nMore: ${next}` : ''}` };
}
