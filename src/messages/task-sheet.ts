import { parseId } from '../core/ids.ts';
import type { Task } from '../core/schema.ts';
import { describeFinding } from '../core/verdict.ts';
import { technicalSpec } from '../reports/excerpts.ts';
import type { Place } from '../store/locate.ts';
import { readTask } from '../store/read.ts';
import { readStoredReport, readStoredVerdict } from '../store/records.ts';
import type { SharedFile } from './store/bundles.ts';

/** What someone needs to pick a task up, as one Markdown file. A subtask's id gives its task. */
export async function taskSheet(place: Place, id: string): Promise<SharedFile> {
  const task = await readTask(place, parseId(id).task);
  const sections = {
    State: task.stop ? `${task.state}, stopped: ${task.stop.reason}` : task.state,
    Branch: task.branch && [task.branch, task.head && `at ${task.head}`, task.pr?.url].filter(Boolean).join(' '),
    Description: task.description,
    'Technical Spec': task.plan && technicalSpec(readStoredReport(place, task, task.plan)),
    Guards: bullets(task.guards ?? []),
    'Acceptance Criteria': bullets(task.criteria.map(({ id, status, text }) => `${id} (${status}): ${text}`)),
    Subtasks: bullets(task.subtasks.map(({ id, state, title }) => `${id} (${state}): ${title}`)),
    'Last findings': bullets(lastFindings(place, task)),
    'Sent back because': task.setback?.reason,
  };
  const filled = Object.entries(sections).flatMap(([heading, body]) => (body ? [`## ${heading}\n\n${body}`] : []));
  return { path: `${task.id}.md`, content: [`# ${task.id}: ${task.title}`, ...filled].join('\n\n') };
}

/** From the newest report of each agent on each item. */
function lastFindings(place: Place, task: Task): string[] {
  const reported = task.runs.filter((run) => run.verdict && !run.voided);
  const newest = new Map(reported.map((run) => [`${run.agent} on ${run.item}`, run]));
  return [...newest].flatMap(([source, run]) => {
    const verdict = readStoredVerdict(place, task, run.id);
    const findings = verdict && 'findings' in verdict ? verdict.findings : [];
    return findings.map((finding) => `${source}, ${finding.severity}: ${describeFinding(finding)}`);
  });
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}
