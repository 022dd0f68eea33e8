import { taskNumber } from '../../src/core/ids.ts';
import { boardFault } from '../../src/store/validate.ts';
import { planImport } from '../../src/trackers/importing.ts';
import { Notes } from '../../src/trackers/notes.ts';
import { withChanges } from '../../src/trackers/plan.ts';
import { readText } from '../../src/trackers/source.ts';

export const NOW = '2026-06-01T00:00:00.000Z';

export function issue(id, { parent, after = [], ...rest } = {}) {
  const edge = (type) => (other) => ({ issue_id: id, depends_on_id: other, type });
  const dependencies = [...[parent ?? []].flat().map(edge('parent-child')), ...after.map(edge('blocks'))];
  return { id, title: `Title of ${id}`, priority: 2, dependencies, ...rest };
}

export function beads(...issues) {
  return `${issues.map((record) => JSON.stringify(record)).join('\n')}\n`;
}

export function taskMaster(...tasks) {
  return JSON.stringify({ master: { tasks } }, null, 2);
}

export function backlogTask(id, fields = '', body = '') {
  return `---\nid: ${id}\ntitle: Title of ${id}\n${fields}\n---\n\n${body}\n`;
}

export function exported(tasks) {
  return JSON.stringify({ version: 1, tasks });
}

/** Imports a text into a board in memory, and checks that the result is a valid board and the old one untouched. */
export function imported(text, before = [], project = undefined) {
  const notes = new Notes();
  const snapshot = JSON.stringify(before);
  const lastNumber = before.reduce((highest, { id }) => Math.max(highest, taskNumber(id)), 0);
  const plan = planImport(readText(text, 'source', notes), { tasks: before, lastNumber, now: NOW, notes, project });
  const tasks = JSON.parse(JSON.stringify(withChanges(before, plan.changed)));
  const fault = JSON.stringify(before) === snapshot ? boardFault({ version: 1, tasks }) : 'planning changed the board';
  if (fault) throw new Error(fault);
  const items = tasks.flatMap((task) => [task, ...task.subtasks]);
  return {
    tasks,
    items,
    changed: plan.changed,
    outcomes: plan.items.map(({ outcome }) => outcome),
    notes: Object.fromEntries(notes.list().map(({ kind, examples }) => [kind, examples])),
    item: (id) => items.find(({ origin }) => origin?.id === id),
  };
}
