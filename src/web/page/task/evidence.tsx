import type { JSX } from 'preact';
import { plural } from '../../../core/phrases.ts';
import type { Card } from '../../cards.ts';
import type { CriterionRow, Details, Measured } from '../../details.ts';
import { Panel } from '../parts/content.tsx';
import { Rest, Snippets } from '../parts/feedback.tsx';
import { Icon, type IconName } from '../parts/icons.tsx';
import { number, STATUS_TONES, type Tone } from '../words.ts';

interface Result {
  text: string;
  tone: Tone;
  icon?: IconName;
}

const PASSES: Result = { text: 'passes', tone: 'good', icon: 'check' };
const FAILS: Result = { text: 'fails', tone: 'bad', icon: 'cross' };
const NOT_RUN: Result = { text: '–', tone: 'neutral' };

/** What a criterion's tests did without the change, and with it. To fail without it is the proof, so that is no alarm. */
const RESULTS: Record<CriterionRow['status'], [Result, Result]> = {
  proved: [{ ...FAILS, tone: 'accent' }, PASSES],
  passed: [{ text: 'no proof', tone: 'warn' }, PASSES],
  failed: [NOT_RUN, FAILS],
  untested: [NOT_RUN, { text: 'try it', tone: 'warn', icon: 'eye' }],
  pending: [NOT_RUN, NOT_RUN],
};

export function Figures({ card, measured }: { card: Card; measured: Measured }): JSX.Element {
  const { commit, command, totals, coveragePercent, size, isStale } = measured;
  const source = (
    <span title={command}>
      {isStale ? 'on the earlier commit' : 'on commit'} <code>{commit.slice(0, 7)}</code>
    </span>
  );
  return (
    <Panel title="Measured by the board" aside={source}>
      <dl class="figures">
        <Figure label="criteria proved" value={`${card.proved} of ${card.criteria.total}`} />
        {totals && (
          <Figure
            label="tests pass"
            value={`${number(totals.passed)} of ${number(totals.passed + totals.failed + totals.skipped)}`}
          />
        )}
        {coveragePercent !== undefined && <Figure label="of changed lines run" value={`${coveragePercent}%`} />}
        <Figure
          label={`lines, in ${plural(size.files, 'file')}`}
          value={`+${number(size.added)} −${number(size.removed)}`}
        />
      </dl>
    </Panel>
  );
}

export function Criteria({ criteria }: Pick<Details, 'criteria'>): JSX.Element {
  return (
    <Panel title="Acceptance criteria">
      {criteria.total === 0 ? (
        <p class="padded soft">None yet. They are written when the task is planned.</p>
      ) : (
        <table class="criteria">
          <thead>
            <tr>
              <th>Criterion and its tests</th>
              <th>Without change</th>
              <th>With change</th>
              <th>Status</th>
            </tr>
          </thead>
          <tbody>
            {criteria.entries.map((criterion) => (
              <Criterion key={criterion.id} criterion={criterion} />
            ))}
          </tbody>
        </table>
      )}
      <Rest of={criteria} />
    </Panel>
  );
}

function Criterion({ criterion: { id, text, kind, status, tests, why } }: { criterion: CriterionRow }): JSX.Element {
  const [without, withChange] = RESULTS[status];
  return (
    <tr>
      <th scope="row">
        <span class="id">{id}</span>
        <Snippets text={text} />
        <ul class="plain">
          {tests.entries.map((test) => (
            <li key={test}>
              <code>{test}</code>
            </li>
          ))}
        </ul>
        <Rest of={tests} />
        {why && <p>{why}</p>}
      </th>
      <ResultCell label="Without change" result={kind === 'kept' ? NOT_RUN : without} />
      <ResultCell label="With change" result={withChange} />
      <td data-label="Status">
        <span class={`chip ${STATUS_TONES[status]}`}>{status}</span>
      </td>
    </tr>
  );
}

function ResultCell({ label, result: { text, tone, icon } }: { label: string; result: Result }): JSX.Element {
  return (
    <td data-label={label}>
      <span class={`outcome ${tone}`}>
        {icon && <Icon name={icon} />}
        {text}
      </span>
    </td>
  );
}

function Figure({ label, value }: { label: string; value: string }): JSX.Element {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}
