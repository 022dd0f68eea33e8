import { useEffect, useState } from 'preact/hooks';
import { type Answer, ask, EVENTS_URL } from './api.ts';
import { type Query, queryText } from './route.ts';

/** `expired`: a server answers, but not the one that gave out our token. */
export type Connection = 'live' | 'lost' | 'expired';

const POLL_MS = 1000;

const changes = new EventTarget();

export function announceChange(): void {
  changes.dispatchEvent(new Event('change'));
}

/** Listens for changes while the page is in view. A browser allows a server six connections, across all its tabs. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>('live');
  useEffect(() => {
    let events: EventSource | undefined;
    const follow = (): void => {
      events?.close();
      if (document.hidden) return;
      events = new EventSource(EVENTS_URL);
      events.onopen = () => setConnection('live');
      events.onerror = () => setConnection(events?.readyState === EventSource.CLOSED ? 'expired' : 'lost');
      events.onmessage = announceChange;
    };
    follow();
    document.addEventListener('visibilitychange', follow);
  }, []);
  return connection;
}

/** For messages, which may be kept on another machine, so that no event tells of them. */
export function usePolling(): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || announceChange(), POLL_MS);
    return () => clearInterval(timer);
  }, []);
}

/** What the server says at this path, kept up to date. The last answer stands until the next one has come. */
export function useLive<Data>(path: string, query: Query = {}): Answer<Data> | undefined {
  const address = path + queryText(query);
  const [answer, setAnswer] = useState<Answer<Data>>();
  useEffect(() => {
    const left = new AbortController();
    let asking = Promise.resolve();
    let isQueued = false;
    let isShown = false;
    // One request at a time, and one more for all the changes that came meanwhile.
    const refresh = (): void => {
      if (isQueued) return;
      isQueued = true;
      asking = asking.then(async () => {
        isQueued = false;
        const fresh = await ask<Data>(address);
        // What was last seen is worth more than the news that the server has gone, which the page gives anyway.
        if (!left.signal.aborted) setAnswer((last) => (fresh.isCutOff && last?.data && isShown ? last : fresh));
        isShown = true;
      });
    };
    refresh();
    changes.addEventListener('change', refresh, { signal: left.signal });
    return () => left.abort();
  }, [address]);
  return answer;
}
