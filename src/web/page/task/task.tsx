import type { JSX } from 'preact';
import type { Details } from '../../details.ts';
import { useLive } from '../live.ts';
import { StateChip } from '../parts/content.tsx';
import { Rest, Unavailable } from '../parts/feedback.tsx';
import { Icon } from '../parts/icons.tsx';
import { Tabs } from '../parts/navigation.tsx';
import { href, type Route, useTitle } from '../route.ts';
import { STATE_LOOKS, standsStill } from '../words.ts';
import { Diff } from './diff.tsx';
import { NextStep } from './next-step.tsx';
import { Overview } from './overview.tsx';
import { Reports } from './reports.tsx';

export function TaskPage({ id, route }: { id: string; route: Route }): JSX.Element {
  const answer = useLive<Details>(`/tasks/${id}`);
  const task = answer?.data;
  useTitle(task ? `${task.card.id} ${task.card.title}` : id);
  if (!task) return <Unavailable answer={answer} />;
  const tab = route.path[2];
  const path = ['task', task.card.id];
  return (
    <article class="narrow stack">
      <Heading task={task} />
      <Track task={task} />
      <NextStep task={task} />
      <Tabs
        label="Task"
        tabs={[
          { label: 'Overview', path, isCurrent: !tab },
          { label: 'Changes', path: [...path, 'changes'], isCurrent: tab === 'changes' },
          { label: 'Reports', path: [...path, 'runs'], isCurrent: tab === 'runs' },
        ]}
      />
      {!tab && <Overview task={task} />}
      {tab === 'changes' && <Diff id={task.card.id} route={route} />}
      {tab === 'runs' && <Reports task={task} route={route} />}
    </article>
  );
}

function Heading({ task: { card, workflow, branch, links, after } }: { task: Details }): JSX.Element {
  return (
    <header class="task-head stack">
      <p class="row">
        <span class="id">{card.id}</span>
        <StateChip state={card.state} />
      </p>
      <h1>{card.title}</h1>
      <div class="facts row">
        <span>{card.priority} priority</span>
        <span>{workflow} workflow</span>
        {branch && (
          <span class="row">
            <Icon name="branch" />
            <code>{branch}</code>
          </span>
        )}
        {after.entries.map((id) => (
          <a key={id} class="link" href={href(['task', id])}>
            after {id}
          </a>
        ))}
        <Rest of={after} />
        {links.map(({ label, url }) => (
          <a key={url} class="link row" href={url} target="_blank" rel="noopener noreferrer">
            {label}
            <Icon name="outward" />
          </a>
        ))}
      </div>
    </header>
  );
}

function Track({ task: { card, states, cancelledIn } }: { task: Details }): JSX.Element {
  const reached = states.indexOf(cancelledIn ?? card.state);
  const tone = standsStill(card) ? 'bad' : STATE_LOOKS[card.state].tone;
  const look = (index: number): string => (index < reached ? 'passed accent' : index > reached ? 'ahead' : tone);
  return (
    <ol class="track plain" aria-label="Stages">
      {states.map((state, index) => (
        <li key={state} class={look(index)} aria-current={index === reached ? 'step' : undefined}>
          <i class="dot" />
          <span>{STATE_LOOKS[state].label}</span>
        </li>
      ))}
    </ol>
  );
}
