import { clip } from '../core/phrases.ts';
import type { Task } from '../core/schema.ts';
import { BOARD } from '../messages/caller.ts';
import { connect } from '../messages/connect.ts';
import { LONGEST } from '../messages/limits.ts';
import { errorMessage } from '../system/errors.ts';
import { hash } from '../system/hash.ts';
import type { Context } from './context.ts';

interface News {
  text: string;
  /** What makes it news: the same occasion is posted only once. */
  occasion: unknown;
}

const PATIENCE_MS = 3000;

/** Posts a stop or a finished pull request in the project's channel. It can be repeated, and it never fails. */
export async function postOutcome({ place, settings: { channel }, progress }: Context, task: Task): Promise<void> {
  const news = channel && newsOf(task);
  if (!news) return;
  try {
    const link = await connect({ place: () => place, patienceMs: PATIENCE_MS });
    const once = hash([task.id, task.createdAt, news.occasion]);
    await link(BOARD, 'send_message', { channel, text: clip(news.text, LONGEST.message), once });
  } catch (error) {
    progress(`Could not post in the channel: ${errorMessage(error)}`);
  }
}

function newsOf({ id, title, state, stop, pr, epoch }: Task): News | null {
  if (state === 'cancelled') return null;
  if (stop) {
    const text = `${id} (${title}) has stopped, and a person must decide: \`constellation resume ${id}\`.\n${stop.reason}`;
    return { text, occasion: [epoch, stop.reason] };
  }
  if (state !== 'human-test' || !pr) return null;
  const text = `${id} (${title}) is ready for a person${pr.draft ? ', as a draft' : ''}: ${pr.url ?? `branch ${pr.branch}`}`;
  return { text, occasion: pr.commit };
}
