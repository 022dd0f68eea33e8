import type { Item, Task } from '../../core/schema.ts';
import { isSubtask, isUnfinished } from '../../core/task.ts';
import { statesOf } from '../../core/workflows.ts';
import type { Place } from '../../store/locate.ts';
import { driveCommand } from '../../views/commands.ts';
import { history } from '../../views/history.ts';
import { activitiesOf, requestOf } from '../../views/overview.ts';
import { totals } from '../../views/statistics.ts';
import { type Block, type Cell, command, joined, line, paragraph, section, spaced, toned } from '../terminal/blocks.ts';
import { checksSection, criteriaSection } from './evidence.ts';
import { priorityMark, stateMark } from './marks.ts';
import { findingsBlock, runsBlock, totalsText } from './runs.ts';
import { activityRow, answerRows } from './status.ts';

export function taskScreen(place: Place, task: Task, item: Item): Block[] {
  const runs = history(place, task, item);
  const subtasks = isSubtask(item) ? [] : task.subtasks.map(({ id, state, title }) => [id, stateMark(state), title]);
  return spaced(
    [{ rows: [[toned('heading', item.id), toned('heading', item.title)]] }, line(track(task, item))],
    item.description ? [paragraph(item.description)] : [],
    [{ rows: facts(task, item) }],
    nextMove(place, task, item),
    criteriaSection(task, item),
    checksSection(place, task, item),
    section('Subtasks', [{ rows: subtasks, indent: 2 }]),
    section('Findings', [findingsBlock(runs.filter(({ latest }) => latest))]),
    section('Runs', [runsBlock(runs, item.id)], toned('quiet', totalsText(totals(runs)))),
  );
}

/** The states of its workflow, with the one that it is in marked. */
function track(task: Task, item: Item): Cell {
  const states = statesOf(task, item);
  const current = stateMark(item.state, `[${item.state}]`);
  if (item.state === 'cancelled') {
    const last = states.indexOf((item === task && task.cancelledIn) || 'todo');
    return joined([...states.slice(0, last + 1), current], ' → ');
  }
  const reached = states.indexOf(item.state);
  const ahead = states.slice(reached + 1).map((state) => toned('quiet', state));
  return joined([...states.slice(0, reached), current, ...ahead], ' → ');
}

function facts(task: Task, item: Item): Cell[][] {
  const own = isSubtask(item) ? undefined : task;
  const all: [string, Cell | null | undefined | false][] = [
    ['Part of', !own && `${task.id}  ${task.title}`],
    ['Priority', priorityMark(item.priority ?? task.priority)],
    ['Workflow', task.workflow !== 'pipeline' && task.workflow],
    ['Issue', task.issue?.url],
    ['Beads', item.origin?.tracker === 'beads' && item.origin.id],
    ['After', item.after?.join(', ')],
    ['Stacked on', task.stackedOn],
    ['Branch', item.branch],
    ['Worktree', item.state !== 'done' && item.worktree],
    ['Files', isSubtask(item) && item.files.join(', ')],
    ['Pull request', own?.pr?.url && `${own.pr.url}${own.pr.draft ? ' (draft)' : ''}`],
  ];
  return all.flatMap(([name, value]) => (value ? [[toned('quiet', name), value]] : []));
}

function nextMove(place: Place, task: Task, item: Item): Block[] {
  if (!isUnfinished(item) || !isUnfinished(task)) return [];
  const request = requestOf(place, task);
  if (request) return section('Needs you', [paragraph(request.reason, 2), { rows: answerRows(request), indent: 2 }]);
  const activities = activitiesOf(place, task).filter((activity) => item === task || activity.task === item.id);
  if (activities.length > 0) return section('Running', [{ rows: activities.map(activityRow), indent: 2, clips: true }]);
  return section('Next', [line(command(driveCommand(place, task.id)), 2)]);
}
