import type { JSX } from 'preact';
import { shortRunId } from '../../../core/ids.ts';
import { dollars, duration, plural, tokenCount } from '../../../core/phrases.ts';
import { displayName } from '../../../core/vocabulary.ts';
import type { Details, TurnRow } from '../../details.ts';
import { Panel, Since } from '../parts/content.tsx';
import { Snippets } from '../parts/feedback.tsx';
import { href } from '../route.ts';
import type { Tone } from '../words.ts';

const TONES: Record<TurnRow['standing'], Tone> = {
  running: 'accent',
  stalled: 'bad',
  closed: 'neutral',
  voided: 'neutral',
  passed: 'good',
  failed: 'bad',
};

export function Timeline({ task: { card, turns, totals }, current }: { task: Details; current?: string }): JSX.Element {
  if (turns.total === 0) {
    return (
      <Panel title="Runs">
        <p class="padded soft">No agent has run yet.</p>
      </Panel>
    );
  }
  const sums = [
    totals.retries > 0 && plural(totals.retries, 'retry', 'retries'),
    duration(totals.seconds),
    totals.costUsd > 0 && dollars(totals.costUsd),
  ];
  const isRedone = (turn: TurnRow, index: number): boolean =>
    turns.entries
      .slice(index + 1)
      .some(({ agent, task, reason }) => reason && agent === turn.agent && task === turn.task);
  return (
    <Panel title="Runs" aside={joined(sums)}>
      {turns.entries.length < turns.total && (
        <p class="rest soft small">
          The last {turns.entries.length} of {turns.total}
        </p>
      )}
      <ol class="timeline plain">
        {turns.entries.map((turn, index) => (
          <li key={turn.run}>
            <a
              href={href(['task', card.id, 'runs', shortRunId(turn.run)])}
              aria-current={turn.run === current ? 'page' : undefined}
              data-stop
            >
              <Turn turn={turn} isRedone={isRedone(turn, index)} isOfSubtask={turn.task !== card.id} />
            </a>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Turn({
  turn,
  isRedone,
  isOfSubtask,
}: {
  turn: TurnRow;
  isRedone: boolean;
  isOfSubtask: boolean;
}): JSX.Element {
  const { agent, model, escalatedFrom, retry, reason, seconds, tokens, costUsd } = turn;
  const { word, tone } = ending(turn, isRedone);
  const usage = [
    isOfSubtask && turn.task,
    model,
    tokens !== null && `${tokenCount(tokens)} tokens`,
    costUsd !== null && dollars(costUsd),
  ];
  return (
    <>
      <span class={`dot ${tone} ${turn.standing === 'running' ? 'pulsing' : ''}`} />
      <span class="row">
        <strong>{displayName(agent)}</strong>
        <span class={`chip ${tone}`}>{word}</span>
        <span class="end count">{seconds === null ? <Since time={turn.startedAt} /> : duration(seconds)}</span>
      </span>
      <span class="soft small">{joined(usage)}</span>
      {reason && (
        <span class="notice warn">
          <span class="clamped" title={reason}>
            <strong>
              {retry > 0 ? `Retry ${retry}` : 'Again'}
              {escalatedFrom && `, escalated from ${escalatedFrom} to ${model}`}
            </strong>
            <br />
            <Snippets text={reason} />
          </span>
        </span>
      )}
    </>
  );
}

/** A verdict is only the agent's claim, so one that had to be redone is not shown as a success. */
function ending({ verdict, standing }: TurnRow, isRedone: boolean): { word: string; tone: Tone } {
  if (standing === 'passed' && isRedone) return { word: 'sent back', tone: 'bad' };
  return { word: (standing !== 'voided' && verdict?.toLowerCase()) || standing, tone: TONES[standing] };
}

function joined(facts: (string | false)[]): string {
  return facts.filter(Boolean).join(' · ');
}
