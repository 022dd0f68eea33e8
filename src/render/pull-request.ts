import { percent, uncoveredPlaces } from '../checks/coverage-figures.ts';
import type { Evidence } from '../checks/evidence.ts';
import { clip, dollars, plural, some } from '../core/phrases.ts';
import type { Task } from '../core/schema.ts';
import { spending } from '../core/task.ts';
import type { Finding } from '../core/verdict.ts';
import { displayName } from '../core/vocabulary.ts';
import { cautions, changedTests, type Markup } from './cautions.ts';
import { criteriaTable, type Room } from './criteria-table.ts';
import { codeSpan, markdownCode, markdownText } from './escape.ts';

export interface Submission {
  task: Task;
  evidence: Evidence | null;
  /** Every stage has been passed. */
  finished: boolean;
  /** The builders' own accounts of the change. */
  summaries: string[];
  warnings: Finding[];
}

const GITHUB_LIMIT = 65_000;
const LONGEST_REQUEST = 400;
const LONGEST_DRAFT_REASON = 800;
const ROOMS: Room[] = [
  { entries: 20, length: 800 },
  { entries: 5, length: 200 },
  { entries: 1, length: 60 },
  { entries: 1, length: 24 },
];

export function renderBody(submission: Submission): string {
  let body = '';
  for (const room of ROOMS) {
    body = compose(submission, room);
    if (Buffer.byteLength(body) <= GITHUB_LIMIT) return body;
  }
  // Whole lines only: what stands in a code span would turn into markup if the span lost its end.
  const bytes = Buffer.from(body);
  return `${bytes.toString('utf8', 0, bytes.lastIndexOf('\n', GITHUB_LIMIT))}\n\n_The rest did not fit._\n`;
}

/** Why the pull request is a draft, or null. */
export function draftReason({
  task,
  evidence,
  finished,
}: Pick<Submission, 'task' | 'evidence' | 'finished'>): string | null {
  if (!finished)
    return `the task is unfinished, in ${task.state}.${task.stop ? ` It stopped: ${task.stop.reason}` : ''}`;
  if (evidence?.waived) return `the checks were waived, so no test was run: ${evidence.waived}`;
  if (task.criteria.every(({ tests }) => tests.length === 0)) return 'no criterion has a test.';
  const hasNew = task.criteria.some(({ kind }) => kind === 'new');
  return hasNew && !evidence?.dependsOnChange ? 'no test was seen to depend on the change.' : null;
}

function compose(submission: Submission, room: Room): string {
  const { task, evidence, summaries, warnings } = submission;
  const text = (words: string): string => markdownText(clip(words, room.length));
  const code = (words: string): string => markdownCode(clip(words, room.length));
  const list = (title: string, entries: string[], most = room.entries): string =>
    entries.length === 0 ? '' : `## ${title}\n\n- ${some(entries, most, '\n- ')}`;
  const draft = draftReason(submission);
  const byHand = task.criteria.filter(({ status }) => status === 'untested');
  return `${[
    draft && `> **Draft:** ${markdownText(clip(draft, LONGEST_DRAFT_REASON))}`,
    headline(task, evidence),
    task.issue && `Closes #${task.issue.number}`,
    task.stackedOn && `Stacked on ${text(task.stackedOn)}. Merge that first: this one is then retargeted by \`sync\`.`,
    '## What changed',
    `Asked for: ${text(clip((task.description || task.title).split(/\n\s*\n/)[0] ?? '', LONGEST_REQUEST))}`,
    summaries.length > 0 && `The developer's account: ${some(summaries.map(text), room.entries, ' ')}`,
    list(
      'Subtasks',
      task.subtasks
        .filter(({ state }) => state !== 'cancelled')
        .map(({ id, title, state }) => `${id} ${text(title)} (${state})`),
    ),
    criteriaTable(task.criteria, room),
    list(
      'Left for you to check',
      byHand.map(({ id, text: words, why }) => `[ ] **${text(id)}** ${text(words)}${why ? ` (${text(why)})` : ''}`),
      byHand.length,
    ),
    list('Existing tests that were changed', changedTests(task, evidence, { text, code })),
    list('Worth a look', cautions(task, evidence, { text, code }, warnings)),
    list('Measured by the board', measurements(evidence, room), Number.POSITIVE_INFINITY),
    list(effort(task), retries(task, text)) || `<sub>${effort(task)}</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n')}\n`;
}

function headline({ id, criteria }: Task, evidence: Evidence | null): string {
  const proved = criteria.filter(({ status }) => status === 'proved').length;
  // What must not change cannot fail without the change, so it is no gap in the proof.
  const kept = criteria.filter(({ kind, status }) => kind === 'kept' && status === 'passed').length;
  const facts = [
    criteria.length > 0 && `**${proved} of ${plural(criteria.length, 'criterion', 'criteria')} proved**`,
    kept > 0 && `${kept} shown to be unchanged`,
    evidence?.totals && `${plural(evidence.totals.passed, 'test')} passing`,
    evidence?.coverage?.total && `${percent(evidence.coverage)}% of changed lines covered`,
    evidence && `${plural(evidence.size.files, 'file')}, +${evidence.size.added} −${evidence.size.removed}`,
    id,
  ];
  return facts.filter(Boolean).join(' · ');
}

function measurements(evidence: Evidence | null, room: Room): string[] {
  if (!evidence) return [];
  const { commit, base, command, totals, coverage, also } = evidence;
  const gaps = coverage?.uncovered.length
    ? `; not run: ${some(uncoveredPlaces(coverage).map(markdownCode), room.entries)}`
    : '';
  const lines = [
    `Commit ${commit}, against the base ${base.slice(0, 12)}`,
    command &&
      totals &&
      `${codeSpan(command)}, in a clean checkout: ${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`,
    ...also.map(({ command: line, result }) => `${codeSpan(line)}: ${result}`),
    totals &&
      (coverage
        ? `Coverage: tests run ${coverage.covered} of ${plural(coverage.total, 'changed line')}${gaps}`
        : 'Coverage was not measured'),
  ];
  return lines.filter((line) => typeof line === 'string');
}

function effort(task: Task): string {
  const { runs, usd } = spending(task);
  const retried = task.runs.filter(({ retry }) => retry).length;
  return `${plural(runs, 'agent run')}, ${plural(retried, 'retry', 'retries')}${usd > 0 ? `, ${dollars(usd)}` : ''}`;
}

function retries({ runs }: Task, text: Markup['text']): string[] {
  return runs.flatMap(({ agent, retry }) =>
    retry ? `${displayName(agent)}, retry ${retry.cycle}: ${text(clip(retry.reason, 200))}` : [],
  );
}
