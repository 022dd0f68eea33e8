import type { Feedback } from '../../core/following.ts';
import { clip, plural } from '../../core/phrases.ts';
import type { Task } from '../../core/schema.ts';
import { type FailedCheck, failedChecks } from '../../github/checks.ts';
import { isRefusal, type Target } from '../../github/gh.ts';
import { fromWriters, type ReviewComment } from '../../github/review.ts';
import { oneLine, printable } from '../../render/escape.ts';
import { redactText } from '../../secrets/copied.ts';
import { recordFile } from '../../store/records.ts';
import { writeDurably } from '../../system/files.ts';
import { hash } from '../../system/hash.ts';
import type { Context } from '../context.ts';

/** Further comments wait for the next round. */
const MOST_COMMENTS = 50;
/** Further checks are only named: a matrix of jobs tends to fail for one reason. */
const MOST_OUTPUTS = 5;
const LONGEST_PASSAGE = 4000;

/** Files the failed checks of `head`, and the comments of people with write access, that were not relayed before. */
export async function gatherFeedback(
  context: Context,
  task: Task,
  target: Target,
  head: string,
  unresolved: ReviewComment[],
): Promise<Feedback | undefined> {
  // By name, not by id: running a check again on the same commit is no news.
  const keyOf = ({ name }: FailedCheck): string => hash([head, name]);
  const isNew = (key: string): boolean => !task.relayed?.includes(key);
  const checks = (await readableChecks(context, target, head)).filter((check) => isNew(keyOf(check)));
  const fresh = unresolved.filter(({ id }) => isNew(id));
  const comments = (await fromWriters(target, fresh)).slice(0, MOST_COMMENTS);
  const keys = [...checks.map(keyOf), ...comments.map(({ id }) => id)];
  if (keys.length === 0) return undefined;

  const passages = await Promise.all([
    ...comments.map((comment) => describeComment(context, comment)),
    ...checks.map((check, index) => describeCheck(context, check, index < MOST_OUTPUTS)),
  ]);
  const file = `feedback-${hash(keys)}.md`;
  writeDurably(recordFile(context.place, task, file), passages.join('\n\n'));
  const counts = [
    checks.length > 0 && plural(checks.length, 'failed check'),
    comments.length > 0 && plural(comments.length, 'review comment'),
  ];
  return { file, keys, summary: counts.filter(Boolean).join(' and '), byPerson: comments.length > 0 };
}

/** Some kinds of token cannot read checks, which is no reason to ignore a review. */
async function readableChecks({ progress }: Context, target: Target, head: string): Promise<FailedCheck[]> {
  try {
    return await failedChecks(target, head);
  } catch (error) {
    if (!isRefusal(error, /not accessible/i)) throw error;
    progress(`The token that gh uses may not read the checks and statuses of ${target.repository}: none is relayed.`);
    return [];
  }
}

async function describeComment(context: Context, { author, where, text }: ReviewComment): Promise<string> {
  const heading = where ? `Comment of ${author} on ${where}` : `Changes requested by ${author}`;
  return clip(await cleaned(context, `### ${heading}\n\n${text}`), LONGEST_PASSAGE);
}

async function describeCheck(context: Context, check: FailedCheck, withOutput: boolean): Promise<string> {
  const heading = `### Failed check: ${oneLine(check.name)}\n${check.url ?? ''}`;
  const texts = [heading, ...(withOutput ? await check.readOutput() : [])];
  const passages = await Promise.all(texts.map(async (text) => bothEnds(await cleaned(context, text))));
  return passages.filter(Boolean).join('\n\n');
}

/** Done before any cut, since half a secret is no longer recognised. */
function cleaned(context: Context, text: string): Promise<string> {
  return redactText(context, printable(text).trim());
}

/** A summary says most at its beginning, and a log at its end. */
function bothEnds(text: string): string {
  if (text.length <= LONGEST_PASSAGE) return text;
  return `${clip(text, LONGEST_PASSAGE / 4)}\n${text.slice((-LONGEST_PASSAGE * 3) / 4)}`;
}
