import type { Evidence } from '../checks/evidence.ts';
import { plural, some } from '../core/phrases.ts';
import type { Task } from '../core/schema.ts';
import { describeFinding, type Finding } from '../core/verdict.ts';

/** How other people's words, and their names for files and tests, are set in a line. */
export interface Markup {
  text(words: string): string;
  code(name: string): string;
}

/** What a task gathers over all its measurements. */
export type Gathered = Pick<Task, 'flaky' | 'acceptedSecrets'>;

export const PLAIN_TEXT: Markup = { text: (words) => words, code: (name) => `\`${name}\`` };

/** The lines under "Worth a look": what should temper a reader's trust in the figures. */
export function cautions(
  { flaky = [], acceptedSecrets = [] }: Gathered,
  evidence: Evidence | null,
  { text, code } = PLAIN_TEXT,
  warnings: Finding[] = [],
): string[] {
  return [
    ...(evidence?.testConfiguration ?? []).map((file) => `Test configuration was edited: ${code(file)}`),
    ...(evidence?.remarks ?? []).map(text),
    ...(acceptedSecrets.length > 0
      ? [`A person accepted ${plural(acceptedSecrets.length, 'finding')} of the secret scan.`]
      : []),
    ...flaky.map((test) => `Flaky, as it failed and then passed unchanged: ${code(test)}`),
    ...warnings.map((finding) => `Reviewer's warning: ${text(describeFinding(finding))}`),
    ...(evidence?.failingOnBase ?? []).map((test) => `Fails on the base too: ${code(test)}`),
  ];
}

/** Each existing test that was declared as changed, with the reason given. */
export function changedTests(task: Task, evidence: Evidence | null, { text, code } = PLAIN_TEXT): string[] {
  return (task.changedTests ?? []).map(({ name, reason }) => {
    const excused = evidence?.changedTests.find((test) => test.name === name)?.excused ?? [];
    return `${code(name)}: ${text(reason)}${excused.length > 1 ? ` (covers ${some(excused.map(code))})` : ''}`;
  });
}
