import type { JSX } from 'preact';
import type { Details } from '../../details.ts';
import { Panel, Rendered, StateChip } from '../parts/content.tsx';
import { Rest, Snippets } from '../parts/feedback.tsx';
import { Criteria, Figures } from './evidence.tsx';
import { Timeline } from './timeline.tsx';

export function Overview({ task }: { task: Details }): JSX.Element {
  return (
    <div class="overview">
      <div class="stack">
        {task.measured && <Figures card={task.card} measured={task.measured} />}
        <Criteria criteria={task.criteria} />
        {task.cautions.total + task.findings.total > 0 && <Cautions task={task} />}
        {task.subtasks.total > 0 && <Subtasks task={task} />}
        {task.description.html && (
          <Panel title="Description">
            <div class="padded">
              <Rendered prose={task.description} />
            </div>
          </Panel>
        )}
      </div>
      <Timeline task={task} />
    </div>
  );
}

function Cautions({ task: { cautions, findings } }: { task: Details }): JSX.Element {
  return (
    <Panel title="Worth a look">
      <ul class="remarks padded">
        {cautions.entries.map((text) => (
          <li key={text}>
            <Snippets text={text} />
          </li>
        ))}
        {findings.entries.map(({ severity, where, text }) => (
          <li key={where + text}>
            <span class={`chip ${severity === 'warning' ? 'warn' : 'bad'}`}>{severity}</span>{' '}
            {where && <code class="snippet">{where}</code>} <Snippets text={text} />
          </li>
        ))}
      </ul>
      <Rest of={{ entries: [...cautions.entries, ...findings.entries], total: cautions.total + findings.total }} />
    </Panel>
  );
}

function Subtasks({ task: { subtasks } }: { task: Details }): JSX.Element {
  return (
    <Panel title="Subtasks">
      <ul class="plain divided">
        {subtasks.entries.map(({ id, title, state }) => (
          <li key={id} class="entry">
            <span class="id">{id}</span>
            <strong>{title}</strong>
            <StateChip state={state} />
          </li>
        ))}
      </ul>
      <Rest of={subtasks} />
    </Panel>
  );
}
