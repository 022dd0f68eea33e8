import type { Task } from '../core/schema.ts';
import { displayName } from '../core/vocabulary.ts';
import { fenced } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { InputError } from '../system/errors.ts';
import { type DocumentKind, documentsOf, readDocument } from '../views/documents.ts';
import { type Prose, servedProse } from './serving.ts';

export interface RunText {
  title: string;
  /** The documents that the run has. */
  kinds: DocumentKind[];
  text: Prose | null;
}

export async function runText(place: Place, task: Task, run: string, kind: DocumentKind): Promise<RunText> {
  const agent = task.runs.find(({ id }) => id === run)?.agent;
  if (!agent) throw new InputError(`There is no run ${run}.`, `\`constellation show ${task.id}\` lists its runs.`);
  const text = readDocument(place, task, run, kind);
  return {
    title: `${displayName(agent)}, run ${run}`,
    kinds: documentsOf(place, task, run),
    text: text === null ? null : await servedProse(place, kind === 'log' ? fenced(text) : text),
  };
}
