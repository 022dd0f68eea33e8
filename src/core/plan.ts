import { criterionId } from './ids.ts';
import { inDependencyOrder } from './schedule.ts';
import type { Criterion, Subtask, Task } from './schema.ts';
import { isUnfinished, newCriterion, newSubtask } from './task.ts';
import type { Plan, PlannedSubtask } from './verdict.ts';

const MOST_CRITERIA = 100;
const MOST_SUBTASKS = 50;
const LONGEST_PATH = 300;

/** Everything that keeps a plan from being built. */
export function planFaults(plan: Plan, task: Task): string[] {
  if (plan.criteria.length > MOST_CRITERIA || plan.subtasks.length > MOST_SUBTASKS) {
    return [`it may have at most ${MOST_CRITERIA} criteria and ${MOST_SUBTASKS} subtasks`];
  }
  const ids = plan.criteria.map(({ id }) => id);
  const known = mergeCriteria(plan, task).map(({ id }) => id);
  const faults = plan.subtasks.flatMap((subtask, index) =>
    subtaskFaults(subtask, plan, known).map((fault) => `subtask ${index + 1} ${fault}`),
  );
  if (known.length === 0) faults.push('it has no acceptance criterion');
  if (!plan.hasSpec) faults.push('the report has no section headed "Technical Spec", or an empty one');
  if (new Set(ids).size < ids.length) faults.push('two criteria have the same id');
  const positions = plan.subtasks.map(({ after }, index) => ({ id: index + 1, after }));
  if (hasCycle(positions)) faults.push('its subtasks wait for each other in a cycle');
  return faults;
}

export function adoptPlan(task: Task, plan: Plan, run: string): void {
  task.plan = run;
  task.criteria = mergeCriteria(plan, task);
  const earlier = [...task.subtasks];
  // A subtask that keeps its title keeps its id, and with it any work on its branch.
  const planned = plan.subtasks.map(({ title, files, criteria }): Subtask => {
    const index = earlier.findIndex((subtask) => subtask.title === title && (!subtask.given || isUnfinished(subtask)));
    const [subtask = newSubtask(task, title)] = index < 0 ? [] : earlier.splice(index, 1);
    return { ...subtask, state: 'todo', files, criteria };
  });
  for (const [index, subtask] of planned.entries()) {
    const wanted = planned.filter((_, other) => plan.subtasks[index]?.after.includes(other + 1));
    subtask.after = wanted.map(({ id }) => id);
  }
  const kept = earlier
    .filter(({ given, branch }) => given || branch)
    .map((subtask): Subtask => (subtask.given ? subtask : { ...subtask, state: 'cancelled' }));
  const givenOrder = task.subtasks.filter(({ given }) => given).map(({ id, after }) => ({ id, after }));
  task.subtasks = [...planned, ...kept];
  for (const { id, after } of givenOrder) keepOrder(task.subtasks, id, after);
}

/** The planner is not shown what a person's subtask comes after, so that holds unless the plan turns it round. */
function keepOrder(subtasks: Subtask[], id: string, earlier: string[]): void {
  const subtask = subtasks.find((candidate) => candidate.id === id);
  if (!subtask) return;
  for (const other of earlier.filter((other) => !subtask.after.includes(other))) {
    subtask.after.push(other);
    if (hasCycle(subtasks)) subtask.after.pop();
  }
}

function hasCycle<Id>(entries: { id: Id; after: Id[] }[]): boolean {
  return inDependencyOrder(entries, (entry, other) => entry.after.includes(other.id)).length < entries.length;
}

/** The plan's criteria, and any that a person gave and the plan left out. */
function mergeCriteria(plan: Plan, task: Task): Criterion[] {
  const criteria = plan.criteria.map(({ id, text, kind }) => newCriterion(id, text, kind));
  const missing: Criterion[] = [];
  for (const given of task.criteria.filter((criterion) => criterion.given)) {
    const same = criteria.find(({ text }) => gist(text) === gist(given.text));
    if (same) same.given = true;
    else missing.push(given);
  }
  const planned = new Set(criteria.map(({ id }) => id));
  const taken = new Set([...planned, ...missing.map(({ id }) => id)]);
  for (const given of missing) {
    let id = given.id;
    if (planned.has(id)) for (let number = 1; taken.has(id); number++) id = criterionId(number);
    taken.add(id);
    criteria.push({ ...given, id });
  }
  return criteria;
}

function gist(text: string): string {
  return text.toLowerCase().replace(/[\s`"']|\.(?!\d)/g, '');
}

function subtaskFaults(subtask: PlannedSubtask, plan: Plan, criteria: string[]): string[] {
  const outside = subtask.files.filter((file) => /^([/~]|[a-z]:)|(^|\/)(\.\.|\.git)(\/|$)/i.test(file));
  const overlong = subtask.files.filter((file) => file.length > LONGEST_PATH);
  const nowhere = subtask.after.filter((position) => !plan.subtasks[position - 1]);
  return [
    ...outside.map((file) => `names "${file}", which is not a relative path inside the repository`),
    ...overlong.map(() => `names a path of over ${LONGEST_PATH} characters`),
    ...nowhere.map((position) => `comes after ${position}, but positions run from 1 to ${plan.subtasks.length}`),
    ...subtask.criteria.filter((id) => !criteria.includes(id)).map((id) => `names ${id}, which is no criterion`),
  ];
}
