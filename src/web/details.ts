import { percent, uncoveredPlaces } from '../checks/coverage-figures.ts';
import type { Evidence } from '../checks/evidence.ts';
import { some } from '../core/phrases.ts';
import type { Criterion, Subtask, Task } from '../core/schema.ts';
import { isDelivered } from '../core/task.ts';
import type { Finding } from '../core/verdict.ts';
import type { State } from '../core/vocabulary.ts';
import { statesOf } from '../core/workflows.ts';
import { cautions, changedTests } from '../render/cautions.ts';
import { draftReason } from '../render/pull-request.ts';
import type { Place } from '../store/locate.ts';
import { readEvidence } from '../store/records.ts';
import { driveCommand } from '../views/commands.ts';
import { type HistoryEntry, history } from '../views/history.ts';
import { type Totals, totals } from '../views/statistics.ts';
import { type Card, cardOf } from './cards.ts';
import { isWebLink } from './markdown.ts';
import { first, type Part, type Prose, served, servedProse } from './serving.ts';

export interface Details extends Pick<Task, 'workflow' | 'branch' | 'cancelledIn'> {
  card: Card;
  description: Prose;
  states: State[];
  links: { label: string; url: string }[];
  after: Part<string>;
  /** What a stop wants to be told. */
  asks?: string;
  /** Takes the task on from where it stands. */
  command: string;
  criteria: Part<CriterionRow>;
  subtasks: Part<Pick<Subtask, 'id' | 'title' | 'state'>>;
  /** The latest, oldest first. */
  runs: Part<TimelineEntry>;
  findings: Part<Finding>;
  totals: Totals;
  measured: Measured | null;
  cautions: Part<string>;
}

export type CriterionRow = Omit<Criterion, 'tests'> & { tests: Part<string> };
export type TimelineEntry = Omit<HistoryEntry, 'findings'>;

export interface Measured extends Pick<Evidence, 'commit' | 'size' | 'command' | 'totals'> {
  coveragePercent?: number;
  /** The branch has moved on since. */
  isStale: boolean;
}

const MOST_ROWS = 100;
const MOST_NAMES = 10;
const LONGEST_REASON = 50_000;

export async function details(place: Place, task: Task): Promise<Details> {
  const runs = history(place, task);
  const found = readEvidence(place, task);
  // The latest evidence may be about one subtask alone.
  const evidence = found?.base === task.baseCommit ? found : null;
  const links = [
    { label: task.pr?.draft ? 'Draft pull request' : 'Pull request', url: task.pr?.url ?? '' },
    { label: `Issue #${task.issue?.number}`, url: task.issue?.url ?? '' },
  ];
  const criteria = task.criteria.map((criterion) => ({ ...criterion, tests: first(criterion.tests, MOST_NAMES) }));
  const subtasks = task.subtasks.map(({ id, title, state }) => ({ id, title, state }));
  const findings = runs.flatMap((entry) => (entry.latest ? entry.findings : []));
  const facts: Omit<Details, 'card' | 'description'> = {
    workflow: task.workflow,
    branch: task.branch,
    cancelledIn: task.cancelledIn,
    states: statesOf(task),
    links: links.filter(({ url }) => isWebLink(url)),
    after: first(task.after ?? [], MOST_NAMES),
    asks: task.stop?.asks,
    command: driveCommand(place, task.id),
    criteria: first(criteria, MOST_ROWS),
    subtasks: first(subtasks, MOST_ROWS),
    runs: { entries: runs.slice(-MOST_ROWS).map(({ findings: _, ...entry }) => entry), total: runs.length },
    findings: first(findings, MOST_ROWS),
    totals: totals(runs),
    measured: evidence && measured(task, evidence),
    cautions: first(worthALook(task, evidence), MOST_ROWS),
  };
  return {
    ...(await served(place, facts)),
    card: await served(place, cardOf(place, task), LONGEST_REASON),
    description: await servedProse(place, task.description),
  };
}

function measured(task: Task, { commit, size, command, totals: tests, coverage }: Evidence): Measured {
  const coveragePercent = coverage?.total ? percent(coverage) : undefined;
  return { commit, size, command, totals: tests, coveragePercent, isStale: commit !== task.head };
}

/** The pull request's list, with what that says under other headings. */
function worthALook(task: Task, evidence: Evidence | null): string[] {
  const draft = task.pr?.draft && draftReason({ task, evidence, finished: isDelivered(task) });
  const uncovered = evidence?.coverage ? uncoveredPlaces(evidence.coverage) : [];
  const lines = [
    evidence?.fault && `The checks failed: ${evidence.fault.reason}`,
    draft && `The pull request is a draft: ${draft}`,
    ...changedTests(task, evidence).map((change) => `An existing test was changed, ${change}`),
    uncovered.length > 0 && `No test runs these changed lines: ${some(uncovered, MOST_NAMES)}`,
    ...cautions(task, evidence),
    ...(evidence?.also ?? []).map(({ command, result }) => result !== 'passed' && `\`${command}\` ${result}.`),
  ];
  return lines.filter((line) => typeof line === 'string');
}
