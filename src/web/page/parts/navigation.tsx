import type { JSX } from 'preact';
import type { Page } from '../../serving.ts';
import { href, type Route } from '../route.ts';

interface Tab {
  label: string;
  path: string[];
  isCurrent: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={href(tab.path)} aria-current={tab.isCurrent ? 'page' : undefined}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}

export function Pager({ route, of: { page, pages } }: { route: Route; of: Page<unknown> }): JSX.Element | null {
  if (pages === 1) return null;
  const link = (label: string, to: number): JSX.Element => (
    <a class="button" href={href(route.path, { ...route.query, page: to })}>
      {label}
    </a>
  );
  return (
    <nav class="pager row" aria-label="Pages">
      {page > 1 && link('Previous', page - 1)}
      <span class="soft">
        Page {page} of {pages}
      </span>
      {page < pages && link('Next', page + 1)}
    </nav>
  );
}
