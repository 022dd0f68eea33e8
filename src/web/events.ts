import type { Handler } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Place } from '../store/locate.ts';
import { watchBoard } from '../views/watching.ts';

const CHANGED = { data: 'changed', retry: 1000 };

/** A server-sent event for each change of the board. It carries nothing: the page asks again for what it shows. */
export function changeEvents(place: Place): Handler {
  return (c) =>
    streamSSE(c, async (stream) => {
      const stop = watchBoard(place, () => stream.writeSSE(CHANGED));
      // Anything may have changed while the page was not listening.
      void stream.writeSSE(CHANGED);
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stop();
    });
}
