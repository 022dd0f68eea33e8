import { plural } from '../../core/phrases.ts';
import type { Tracker } from '../../trackers/entry.ts';
import { type ImportOptions, importTasks, type Report } from '../../trackers/importing.ts';
import type { Note } from '../../trackers/notes.ts';
import type { Answer, Call } from '../call.ts';

const FORMATS: Record<Tracker, string> = {
  beads: 'Beads',
  taskmaster: 'Task Master',
  backlog: 'Backlog.md',
  constellation: 'Constellation',
};

export async function run({ place, args, options }: Call<ImportOptions>): Promise<Answer> {
  const report = await importTasks(place, args[0] ?? '', options);
  return { data: report, text: () => describe(report) };
}

function describe(report: Report): string {
  const { tasks, subtasks, finished, dependencies, added, updated, unchanged, kept } = report;
  const found = `${plural(tasks, 'task')} and ${plural(subtasks, 'subtask')}, ${finished} of them done, with ${plural(dependencies, 'dependency', 'dependencies')}`;
  const done = `${added} added, ${updated} updated, ${unchanged} unchanged${kept > 0 ? `, ${kept} kept as the board has them` : ''}`;
  const fields = Object.entries(report.fieldsLeftOut).map(([field, count]) => `${field} (${count})`);
  return [
    `${FORMATS[report.format]}: ${found}.\n${done}.`,
    ...report.notes.map(describeNote),
    fields.length > 0 && `Fields left out, because the board has no place for them: ${fields.join(', ')}`,
    report.dryRun && 'This was a dry run: the board is unchanged.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeNote({ reason, count, examples }: Note): string {
  const more = count > examples.length ? [`and ${count - examples.length} more`] : [];
  return [`${reason} (${count}):`, ...examples, ...more].join('\n  ');
}
