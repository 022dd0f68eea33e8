import type { Standing } from '../../core/footing.ts';
import type { Item, Run, Task } from '../../core/schema.ts';
import type { Event, MergeConflict } from '../../core/transition.ts';
import { displayName } from '../../core/vocabulary.ts';
import { writes } from '../../core/workflows.ts';
import { type Desk, setAside } from '../../git/aside.ts';
import { git } from '../../git/git.ts';
import { asideRef, isAncestor } from '../../git/history.ts';
import { keepInHistory, merge } from '../../git/merging.ts';
import { keepLeftBehind } from '../../git/reflog.ts';
import { bridge } from '../../git/rewritten.ts';
import { saveWork } from '../../git/saving.ts';
import { gitDirOf } from '../../git/worktree-state.ts';
import { defused } from '../../render/escape.ts';
import { redactText } from '../../secrets/copied.ts';
import { readStoredVerdict } from '../../store/records.ts';
import type { Context } from '../context.ts';
import { type Footing, footingOf } from './stacking.ts';
import { openWorktree } from './workplace.ts';

/** Saves what the item's ended runs left in its worktree, and brings their verdicts to the state machine. */
export async function collect(context: Context, task: Task, item: Item): Promise<Event> {
  const runs = task.runs.filter((run) => run.item === item.id && run.status === 'ended');
  const verdicts = runs.flatMap((run) => {
    const verdict = run.verdict && readStoredVerdict(context.place, task, run.id);
    return verdict ? [[run.id, verdict] as const] : [];
  });
  const event = { kind: 'collected', item: item.id, verdicts: Object.fromEntries(verdicts) } as const;
  const run = runs.find(({ agent }) => writes(agent)) ?? runs[0];
  const desk = run && (await deskOf(context, task, run));
  if (!run || !desk) return event;
  const saved = await (writes(run.agent) ? commitWork(context, task, run, desk) : undoChanges(context, run, desk));
  await keepLeftBehind(context.place.root, gitDirOf(desk.folder));
  return { ...event, ...saved };
}

/** An agent cannot know that a person has closed its run. What it wrote since is committed, unless another has begun. */
export async function collectLateWork(context: Context, task: Task, run: Run): Promise<void> {
  const { endedAt = '' } = run;
  if (task.runs.some(({ startedAt }) => startedAt > endedAt)) return;
  const desk = await deskOf(context, task, run);
  if (desk) await commitWork(context, task, run, desk);
}

export async function mergeSubtask(context: Context, task: Task, subtask: Item): Promise<Event> {
  const worktree = await openWorktree(context, task, task);
  const files =
    subtask.branch === task.branch
      ? []
      : await merge(worktree, `refs/heads/${subtask.branch}`, `Merge ${subtask.id} into ${task.id}`);
  const head = await tipOf(context, task);
  if (files.length === 0) return { kind: 'merged', item: subtask.id, head };
  return { kind: 'conflicted', item: subtask.id, conflict: { commit: head, name: "the other subtasks' work", files } };
}

/** `restacked` is for a task that was measured already. */
export async function mergeBase(
  context: Context,
  task: Task,
  kind: 'updated' | 'restacked' = 'updated',
): Promise<Event> {
  const merged = await mergeFooting(context, task, await footingOf(context, task));
  return 'files' in merged
    ? { kind: 'conflicted', item: task.id, conflict: merged }
    : { kind, item: task.id, ...merged };
}

export async function mergeFooting(context: Context, task: Task, footing: Footing): Promise<Standing | MergeConflict> {
  const { name, commit: tip, stackedOn } = footing;
  const { baseCommit: former = tip } = task;
  const worktree = await openWorktree(context, task, task);
  const commit = task.stackedOn ? await bridge(worktree, former, tip) : tip;
  if (!(await isAncestor(worktree.folder, commit, `refs/heads/${task.branch}`))) {
    const files = await merge(worktree, commit, `Merge ${name} into ${task.id}`);
    if (files.length > 0) return { commit, name, files };
  }
  // GitHub's copy of the base lacks what the user had not pushed when the branch was cut. That is not the task's change.
  const lagsBehind = task.pr?.url && !task.stackedOn && (await isAncestor(worktree.folder, tip, former));
  return { head: await tipOf(context, task), baseCommit: lagsBehind ? former : tip, stackedOn };
}

export function tipOf({ place }: Context, item: Item): Promise<string> {
  return git(place.root, ['rev-parse', '--verify', `refs/heads/${item.branch}`]);
}

/** An edit sends a subtask that shared the task's worktree back to having none. */
function ownerOf(task: Task, run: Run): Item {
  return task.subtasks.find(({ id, branch }) => id === run.item && branch) ?? task;
}

async function deskOf(context: Context, task: Task, run: Run): Promise<Desk | null> {
  const owner = ownerOf(task, run);
  if (!owner.branch) return null;
  return { ...(await openWorktree(context, task, owner)), since: run.commit, asideRef: asideRef(run.id) };
}

async function undoChanges({ progress }: Context, run: Run, desk: Desk): Promise<{ head: string }> {
  if (await setAside(desk)) {
    progress(
      `The worktree changed while ${displayName(run.agent)} only read it. The changes were set aside in ${desk.asideRef}.`,
    );
  }
  return { head: run.commit };
}

async function commitWork(
  context: Context,
  task: Task,
  run: Run,
  desk: Desk,
): Promise<{ head: string; conflict?: MergeConflict }> {
  const item = ownerOf(task, run);
  const subject = defused(await redactText(context, item.title));
  const message = `${subject}\n\nWork of ${displayName(run.agent)} in run ${run.id}.\n`;
  const earlier = item.setback?.conflict;
  const { head, unresolved } = await saveWork(desk, message, earlier?.files ?? []);
  if (unresolved.length > 0)
    return { head, conflict: { commit: earlier?.commit ?? head, name: 'in the worktree', files: unresolved } };
  const pushed = item.branch === task.branch && task.pr?.url ? task.pr.commit : head;
  if (await isAncestor(desk.folder, pushed, head)) return { head };
  await keepInHistory(desk, pushed);
  return { head: await tipOf(context, item) };
}
