import type { JSX } from 'preact';
import { plural } from '../../../core/phrases.ts';
import type { Card } from '../../cards.ts';
import { Since } from '../parts/content.tsx';
import { Snippets } from '../parts/feedback.tsx';
import { Icon } from '../parts/icons.tsx';
import { href } from '../route.ts';
import { STATUS_TONES, standsStill, workerName } from '../words.ts';

const PRIORITY_TONES = { critical: 'bad', high: 'warn', low: 'neutral' };

export function TaskCard({ card }: { card: Card }): JSX.Element {
  return (
    <li>
      <a class="card panel" href={href(['task', card.id])} data-stop>
        <span class="row">
          <span class="id">{card.id}</span>
          <Priority card={card} />
        </span>
        <strong class="clamped">{card.title}</strong>
        <Progress card={card} />
      </a>
    </li>
  );
}

const VERBS = { stop: 'Answer', stall: 'Look', acceptance: 'Review' };

export function RequestCard({ card }: { card: Card }): JSX.Element {
  const { kind = 'acceptance', reason = '' } = card.request ?? {};
  const isStill = standsStill(card);
  return (
    <li>
      <a class={`need panel ${isStill ? 'bad' : 'warn'}`} href={href(['task', card.id])} data-stop>
        <span class="badge">
          <Icon name={isStill ? 'pause' : 'eye'} />
        </span>
        <div>
          <strong class="clamped">{card.title}</strong>
          <p class="soft clamped">
            {isStill ? <Snippets text={reason} /> : `Ready for you to try, with ${proof(card)}.`}
          </p>
          <span class="id">
            {card.id} · waiting <Since time={card.updatedAt} />
          </span>
        </div>
        <span class="button">{VERBS[kind]}</span>
      </a>
    </li>
  );
}

export function Priority({ card: { priority } }: { card: Card }): JSX.Element | null {
  return priority === 'medium' ? null : <span class={`priority end ${PRIORITY_TONES[priority]}`}>{priority}</span>;
}

/** The one thing to know of a task: that it stands still, who is at work on it, or how much is proved. */
export function Progress({ card }: { card: Card }): JSX.Element | null {
  const [running] = card.running.entries;
  if (standsStill(card)) {
    return (
      <span class="row small toned bad">
        <span class="dot" /> {card.request?.kind === 'stop' ? 'Stopped' : 'Stalled'}
      </span>
    );
  }
  if (running) {
    return (
      <span class="row small accent">
        <span class="dot pulsing" />
        <span class="toned">
          {workerName(running.agent)}
          {card.running.total > 1 && ` +${card.running.total - 1}`}
        </span>
        {Boolean(running.retry) && <span class="toned warn">retry {running.retry}</span>}
        <span class="soft end">
          <Since time={running.startedAt} />
        </span>
      </span>
    );
  }
  if (card.criteria.entries.every((status) => status === 'pending')) return null;
  return (
    <span class="row small soft" title={proof(card)}>
      <span class="pips">
        {card.criteria.entries.map((status) => (
          <i class={STATUS_TONES[status]} />
        ))}
      </span>
      {card.proved}/{card.criteria.total} proved
    </span>
  );
}

function proof({ proved, criteria }: Card): string {
  return `${proved} of ${plural(criteria.total, 'criterion', 'criteria')} proved`;
}
