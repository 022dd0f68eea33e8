import { clip } from '../core/phrases.ts';
import { oneLine } from '../render/escape.ts';
import { PERSON } from './caller.ts';
import type { Message } from './store/messages.ts';

/** Such as `id 12, 2027-01-02 12:20Z, claude in #general, question`. */
function heading({ id, at, from, person, channel, to, reply_to, kind }: Message): string {
  const sender = person && from !== PERSON.name ? `${from} (a person)` : from;
  const notes = [kind, reply_to && `reply to ${reply_to}`].filter(Boolean);
  const time = `${at.slice(0, 10)} ${at.slice(11, 16)}Z`;
  return [`id ${id}, ${time}, ${sender} ${channel ? `in #${channel}` : `to ${to}`}`, ...notes].join(', ');
}

/** One line each, so that no text can pass for another message. */
export function briefTranscript(messages: Message[], length: number): string {
  return messages.map((message) => clip(`${heading(message)}: ${oneLine(message.text)}`, length)).join('\n');
}

/** The text is indented for the same reason. */
export function fullTranscript(messages: Message[]): string {
  return messages.map((message) => `${heading(message)}\n${message.text.replace(/^(?=.)/gm, '    ')}`).join('\n\n');
}
