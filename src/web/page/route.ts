import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

// The view is named after the `#`, so that every link keeps the token that stands before it.

export type Query = Record<string, string | number | undefined>;

export interface Route {
  path: string[];
  query: Partial<Record<string, string>>;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => addEventListener('hashchange', () => setRoute(currentRoute())), []);
  return route;
}

export function currentRoute(): Route {
  const [path = '', query] = location.hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), query: Object.fromEntries(new URLSearchParams(query)) };
}

export function href(path: string[], query: Query = {}): string {
  return `#/${path.join('/')}${queryText(query)}`;
}

export function queryText(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Constellation`;
  }, [title]);
}
