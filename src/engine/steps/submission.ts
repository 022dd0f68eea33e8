import type { Task } from '../../core/schema.ts';
import { isDelivered } from '../../core/task.ts';
import { TRADES, type Trade } from '../../core/workflows.ts';
import { draftReason, renderBody, type Submission } from '../../render/pull-request.ts';
import { summary } from '../../reports/excerpts.ts';
import { redactAll } from '../../secrets/copied.ts';
import { readEvidence, readStoredReport, readStoredVerdict } from '../../store/records.ts';
import type { Context } from '../context.ts';
import { latestRuns } from './briefing.ts';

export interface Proposal {
  title: string;
  body: string;
  draft: boolean;
}

/** The pull request for the task as it stands. */
export async function propose(context: Context, task: Task): Promise<Proposal> {
  const { place } = context;
  const latest = (trade: Trade): string[] =>
    latestRuns(task).flatMap(({ id, agent }) => (TRADES[agent] === trade ? id : []));
  const evidence = readEvidence(place, task);
  const submission: Submission = {
    task,
    evidence: evidence && { ...evidence, newTests: [] },
    finished: task.duty === 'publish' || isDelivered(task),
    summaries: latest('builder')
      .map((run) => summary(readStoredReport(place, task, run)))
      .filter(Boolean),
    warnings: latest('reviewer').flatMap((run) => {
      const verdict = readStoredVerdict(place, task, run);
      return verdict?.kind === 'review' ? verdict.findings.filter(({ severity }) => severity === 'warning') : [];
    }),
  };
  // Redacted before it is rendered, since escaping would change a secret past recognition.
  const safe = await redactAll(context, submission);
  return { title: safe.task.title, body: renderBody(safe), draft: draftReason(safe) !== null };
}
