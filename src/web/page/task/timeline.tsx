import type { JSX } from 'preact';
import { shortRunId } from '../../../core/ids.ts';
import { dollars, duration, plural, tokenCount } from '../../../core/phrases.ts';
import { displayName } from '../../../core/vocabulary.ts';
import type { Details, TimelineEntry } from '../../details.ts';
import { Panel, Since } from '../parts/content.tsx';
import { Snippets } from '../parts/feedback.tsx';
import { href } from '../route.ts';
import type { Tone } from '../words.ts';

const TONES: Record<TimelineEntry['standing'], Tone> = {
  running: 'accent',
  stalled: 'bad',
  closed: 'neutral',
  voided: 'neutral',
  passed: 'good',
  failed: 'bad',
};

export function Timeline({ task: { card, runs, totals }, current }: { task: Details; current?: string }): JSX.Element {
  if (runs.total === 0) {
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
  const isRedone = (entry: TimelineEntry, index: number): boolean =>
    runs.entries
      .slice(index + 1)
      .some(({ agent, task, reason }) => reason && agent === entry.agent && task === entry.task);
  return (
    <Panel title="Runs" aside={joined(sums)}>
      {runs.entries.length < runs.total && (
        <p class="rest soft small">
          The last {runs.entries.length} of {runs.total}
        </p>
      )}
      <ol class="timeline plain">
        {runs.entries.map((entry, index) => (
          <li key={entry.run}>
            <a
              href={href(['task', card.id, 'runs', shortRunId(entry.run)])}
              aria-current={entry.run === current ? 'page' : undefined}
              data-stop
            >
              <Run entry={entry} isRedone={isRedone(entry, index)} isOfSubtask={entry.task !== card.id} />
            </a>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Run({
  entry,
  isRedone,
  isOfSubtask,
}: {
  entry: TimelineEntry;
  isRedone: boolean;
  isOfSubtask: boolean;
}): JSX.Element {
  const { agent, model, escalatedFrom, retry, reason, seconds, tokens, costUsd } = entry;
  const { word, tone } = ending(entry, isRedone);
  const usage = [
    isOfSubtask && entry.task,
    model,
    tokens !== null && `${tokenCount(tokens)} tokens`,
    costUsd !== null && dollars(costUsd),
  ];
  return (
    <>
      <span class={`dot ${tone} ${entry.standing === 'running' ? 'pulsing' : ''}`} />
      <span class="row">
        <strong>{displayName(agent)}</strong>
        <span class={`chip ${tone}`}>{word}</span>
        <span class="end count">{seconds === null ? <Since time={entry.startedAt} /> : duration(seconds)}</span>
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
function ending({ verdict, standing }: TimelineEntry, isRedone: boolean): { word: string; tone: Tone } {
  if (standing === 'passed' && isRedone) return { word: 'sent back', tone: 'bad' };
  return { word: (standing !== 'voided' && verdict?.toLowerCase()) || standing, tone: TONES[standing] };
}

function joined(facts: (string | false)[]): string {
  return facts.filter(Boolean).join(' · ');
}
