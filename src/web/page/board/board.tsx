import type { JSX } from 'preact';
import type { BoardView, Card } from '../../cards.ts';
import type { Part } from '../../serving.ts';
import { useLive } from '../live.ts';
import { Command } from '../parts/content.tsx';
import { Blank, Unavailable } from '../parts/feedback.tsx';
import { href, useTitle } from '../route.ts';
import { number, STATE_LOOKS } from '../words.ts';
import { RequestCard, TaskCard } from './cards.tsx';

export function Board({ search, onCreate }: { search?: string; onCreate: () => void }): JSX.Element {
  const answer = useLive<BoardView>('/board', { search });
  const board = answer?.data;
  useTitle(`${board?.needsYou.total ? `(${board.needsYou.total}) ` : ''}${board?.project ?? 'Board'}`);
  if (!board) return <Unavailable answer={answer} />;
  if (board.total === 0) {
    return (
      <Blank
        title="No tasks yet"
        text="Say what you want built. Five agents take it to a pull request, and the board proves their work."
      >
        <button type="button" class="button solid accent" onClick={onCreate}>
          Create the first task
        </button>
        <Command line={'constellation create --title "…"'} />
      </Blank>
    );
  }
  if (board.matching === 0) return <NoMatch path={[]} />;
  const columns = board.columns.filter(({ state, total }) => state !== 'cancelled' || total > 0);
  return (
    <div class="board stack">
      <header class="heading row">
        <h1>{board.project}</h1>
        <p class="soft">{summary(board)}</p>
      </header>
      {board.needsYou.total > 0 && <NeedsYou cards={board.needsYou} search={search} />}
      <div class="columns">
        {columns.map((column) => (
          <Column key={column.state} column={column} search={search} />
        ))}
      </div>
    </div>
  );
}

export function NoMatch({ path }: { path: string[] }): JSX.Element {
  return (
    <Blank
      title="No task matches"
      text="The search looks for all its words in ids, titles, descriptions, criteria and subtasks."
    >
      <a class="button" href={href(path)}>
        Clear the search
      </a>
    </Blank>
  );
}

function summary({ total, matching, running, needsYou }: BoardView): string {
  const tasks = `${matching < total ? `${number(matching)} of ` : ''}${number(total)} ${total === 1 ? 'task' : 'tasks'}`;
  return `${tasks} · ${number(running)} running${needsYou.total === 0 ? ' · nothing needs you' : ''}`;
}

function NeedsYou({ cards, search }: { cards: Part<Card>; search?: string }): JSX.Element {
  return (
    <section class="needs" aria-label="Needs you">
      <h2 class="row">
        Needs you <span class="count">{number(cards.total)}</span>
        <ShowAll group="needs-you" cards={cards} search={search} />
      </h2>
      <ul class="plain">
        {cards.entries.map((card) => (
          <RequestCard key={card.id} card={card} />
        ))}
      </ul>
    </section>
  );
}

function Column({ column, search }: { column: BoardView['columns'][number]; search?: string }): JSX.Element {
  const { label, tone } = STATE_LOOKS[column.state];
  return (
    <section class={column.total > 0 ? 'column' : 'column vacant'} aria-label={label}>
      <h2 class="row">
        <span class={`dot ${tone}`} />
        {label} <span class="count">{number(column.total)}</span>
      </h2>
      <ul class="plain">
        {column.entries.map((card) => (
          <TaskCard key={card.id} card={card} />
        ))}
      </ul>
      <ShowAll group={column.state} cards={column} search={search} />
    </section>
  );
}

function ShowAll({ group, cards, search }: { group: string; cards: Part<Card>; search?: string }): JSX.Element | null {
  if (cards.entries.length === cards.total) return null;
  return (
    <a class="link small end" href={href(['list', group], { search })}>
      Show all {number(cards.total)}
    </a>
  );
}
