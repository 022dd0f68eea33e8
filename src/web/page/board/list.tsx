import type { JSX } from 'preact';
import type { State } from '../../../core/vocabulary.ts';
import type { Card } from '../../cards.ts';
import type { Page } from '../../serving.ts';
import { useLive } from '../live.ts';
import { Blank, Unavailable } from '../parts/feedback.tsx';
import { Pager } from '../parts/navigation.tsx';
import { href, type Route, useTitle } from '../route.ts';
import { number, STATE_LOOKS } from '../words.ts';
import { NoMatch } from './board.tsx';
import { Priority, Progress } from './cards.tsx';

/** All of one column, or of what needs a person, page by page. */
export function TaskList({ group, route }: { group: string; route: Route }): JSX.Element {
  const answer = useLive<Page<Card>>(`/board/${group}`, route.query);
  const title = STATE_LOOKS[group as State]?.label ?? 'Needs you';
  useTitle(title);
  const cards = answer?.data;
  if (!cards) return <Unavailable answer={answer} />;
  if (cards.total === 0 && route.query.search) return <NoMatch path={route.path} />;
  if (cards.total === 0) return <Blank title="Nothing here" text={`No task is under “${title}” now.`} />;
  return (
    <div class="narrow stack">
      <header class="heading row">
        <h1>{title}</h1>
        <p class="soft">{number(cards.total)}</p>
      </header>
      <ul class="panel plain divided">
        {cards.entries.map((card) => (
          <li key={card.id}>
            <a class="entry" href={href(['task', card.id])} data-stop>
              <span class="id">{card.id}</span>
              <strong>{card.title}</strong>
              <span class="row">
                <Progress card={card} />
                <Priority card={card} />
              </span>
            </a>
          </li>
        ))}
      </ul>
      <Pager route={route} of={cards} />
    </div>
  );
}
