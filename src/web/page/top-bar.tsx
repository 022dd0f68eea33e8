import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { step } from './keyboard.ts';
import { Icon } from './parts/icons.tsx';
import { Tabs } from './parts/navigation.tsx';
import { currentRoute, href, type Route } from './route.ts';

export function TopBar({ route, onCreate }: { route: Route; onCreate: () => void }): JSX.Element {
  const inChannels = route.path[0] === 'channels';
  return (
    <header class="top">
      <a class="brand" href={href([])} aria-label="Constellation">
        <img src="/icon.svg" alt="" width={26} height={26} />
        <span>Constellation</span>
      </a>
      <Tabs
        label="Sections"
        tabs={[
          { label: 'Board', path: [], isCurrent: !inChannels },
          { label: 'Channels', path: ['channels'], isCurrent: inChannels },
        ]}
      />
      <Search route={route} />
      <ThemeSwitch />
      <button type="button" class="button solid accent" onClick={onCreate} aria-keyshortcuts="n" title="Press N">
        <Icon name="plus" />
        New task
      </button>
    </header>
  );
}

function Search({ route }: { route: Route }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const isSearchable = route.path.length === 0 || route.path[0] === 'list';
  useLayoutEffect(() => {
    // The address lags behind someone who is typing.
    if (field.current && route.query.search === currentRoute().query.search)
      field.current.value = route.query.search ?? '';
  }, [route.query.search]);
  const search = (words: string): void => {
    const target = href(isSearchable ? route.path : [], { search: words });
    // One entry in the history for a search, not one for each letter.
    if (route.query.search) location.replace(target);
    else location.assign(target);
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search tasks"
        placeholder="Search tasks"
        maxLength={200}
        ref={field}
        onInput={({ currentTarget }) => search(currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && step(1)}
      />
      <kbd>/</kbd>
    </label>
  );
}

/** The system's theme holds until the person picks the other. */
function ThemeSwitch(): JSX.Element {
  const [chosen, choose] = useState(localStorage.getItem('theme'));
  const isDark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const other = isDark ? 'light' : 'dark';
  useLayoutEffect(() => {
    if (!chosen) return;
    document.documentElement.dataset.theme = chosen;
    localStorage.setItem('theme', chosen);
  }, [chosen]);
  return (
    <button type="button" class="button quiet" aria-label={`Use the ${other} theme`} onClick={() => choose(other)}>
      <Icon name={other} />
    </button>
  );
}
