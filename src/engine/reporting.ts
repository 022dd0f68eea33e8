import type { Usage } from '../core/budget.ts';
import { type ParsedId, parseRunId } from '../core/ids.ts';
import { some } from '../core/phrases.ts';
import { acceptReport, countParseError } from '../core/reporting.ts';
import type { Run, Task } from '../core/schema.ts';
import { findItem, openRuns } from '../core/task.ts';
import { type Agent, displayName } from '../core/vocabulary.ts';
import { criteriaToAnswer, TRADES, writes } from '../core/workflows.ts';
import { namedRuns } from '../reports/blocks.ts';
import { withDraft } from '../reports/excerpts.ts';
import { outline } from '../reports/markdown.ts';
import { readVerdict, type StatedVerdict } from '../reports/read-verdict.ts';
import { redactAll, redactText } from '../secrets/copied.ts';
import { readTask } from '../store/read.ts';
import { draftFile, storeReport } from '../store/records.ts';
import { updateTask } from '../store/write.ts';
import { InputError } from '../system/errors.ts';
import { readIfPresent, withoutLinks, writeDurably } from '../system/files.ts';
import { hash } from '../system/hash.ts';
import { readTextInput } from '../system/text-input.ts';
import { type Action, parseErrorOf } from './action.ts';
import { advance, answering } from './advance.ts';
import { type Context, runFiles } from './context.ts';
import { collectLateWork } from './steps/collecting.ts';
import { withTaskLock } from './task-lock.ts';

export interface HandIn {
  id: ParsedId;
  agent: Agent;
  /** `-` is stdin. Without it, the named run's own report file. */
  file?: string;
  run?: string;
  stated?: StatedVerdict;
  usage: Usage;
}

const LARGEST_REPORT = 2 ** 20;

export function readReport(file: string): Promise<string> {
  return readTextInput(
    file,
    'report',
    LARGEST_REPORT,
    "Save the agent's report there as UTF-8 text, then run the same command again.",
  );
}

/** Applies a report at most once, then advances its task. */
export async function applyReport(context: Context, handIn: HandIn): Promise<Action> {
  const task = await readTask(context.place, handIn.id.task);
  const item = findItem(task, handIn.id.item);
  const candidates = task.runs.filter((run) => run.agent === handIn.agent && (item === task || run.item === item.id));
  if (candidates.length === 0) throw noOpenRun(task, handIn);
  let run = runNamedByCaller(context, task, candidates, handIn);
  if (!run || run.status === 'open') {
    const file = handIn.file ?? (run && runFiles(context.place, task, run.id).reportFile);
    if (!file) throw new InputError('No report was given.', 'Pass --report-file FILE, or `-` for stdin.');
    const text = await readReport(file);
    run ??= runOfReport(task, candidates, text, handIn);
    const refusal = run.status === 'open' ? await receive(context, task, run, text, handIn) : null;
    if (refusal) return refusal;
  }
  const reported = run;
  return answering(context, task.id, async () => {
    if (reported.voided && !reported.verdict && writes(reported.agent))
      await withTaskLock(context, task.id, async () =>
        collectLateWork(context, await readTask(context.place, task.id), reported),
      );
    return advance(context, task.id, { reported });
  });
}

/** Records the report, or counts a parse error. Returns the action where the agent has to be asked again. */
async function receive(
  context: Context,
  task: Task,
  run: Run,
  text: string,
  { stated, usage }: HandIn,
): Promise<Action | null> {
  const { place } = context;
  const draft = run.parseErrors ? readIfPresent(draftFile(place, task, run.id))?.toString() : undefined;
  const criteria = criteriaToAnswer(task, run);
  const reading = await redactAll(
    context,
    readVerdict(text, { task: task.id, run: run.id, trade: TRADES[run.agent], criteria, draft, stated }),
    true,
  );
  const whole = await redactText(context, withDraft(text, draft));
  const after = await updateTask(place, task.id, (current) => {
    // Under the lock, so that of two reports for one run the stored one is the one that counted.
    if (!openRuns(current).some(({ id }) => id === run.id)) return current;
    const now = new Date().toISOString();
    if ('error' in reading) {
      writeDurably(draftFile(place, task, run.id), whole);
      return countParseError(current, run.id, reading.error, now, usage);
    }
    storeReport(place, task, run.id, whole, reading.verdict);
    return acceptReport(current, run.id, { verdict: reading.verdict, digest: hash(text), usage }, now);
  });
  if (!('error' in reading) || !openRuns(after).some(({ id }) => id === run.id)) return null;
  return parseErrorOf(context, task, run, reading.error);
}

function runNamedByCaller({ place }: Context, task: Task, candidates: Run[], handIn: HandIn): Run | undefined {
  const { run: named, file } = handIn;
  const given = file === undefined ? undefined : withoutLinks(file);
  const run = task.runs.find(({ id }) =>
    named ? id === parseRunId(named, task.id) : withoutLinks(runFiles(place, task, id).reportFile) === given,
  );
  if (run ? candidates.includes(run) : !named) return run;
  throw new InputError(
    run
      ? `${run.id} is a run of ${displayName(run.agent)} on ${run.item}, not of ${displayName(handIn.agent)} on ${handIn.id.item}.`
      : `${task.id} has no run ${named}.`,
    'Run the `next` command of the dispatch as it was printed.',
  );
}

function runOfReport(task: Task, candidates: Run[], text: string, handIn: HandIn): Run {
  const named = namedRuns(outline(text), task.id).find((id) => candidates.some((run) => run.id === id));
  const digest = hash(text);
  const known = candidates.find((run) => (named ? run.id === named : run.digest === digest));
  if (known) return known;
  const [open, ...others] = candidates.filter(({ status }) => status === 'open');
  const last = candidates.at(-1);
  // Its agent cannot have known that the run was closed, or the task stopped.
  if (!open && last && (!last.verdict || task.stop || task.state === 'cancelled')) return last;
  if (!open) throw noOpenRun(task, handIn);
  if (others.length === 0) return open;
  throw new InputError(
    `${displayName(handIn.agent)} has several open runs on ${task.id}, and the report names none of them.`,
    `Pass --run with one of ${some(
      [open, ...others].map(({ id, item }) => `${id} (${item})`),
      10,
    )}.`,
  );
}

function noOpenRun(task: Task, { agent, id }: HandIn): InputError {
  const open = openRuns(task).map((run) => `${displayName(run.agent)} on ${run.item} (${run.id})`);
  return new InputError(
    `${displayName(agent)} has no open run on ${id.item}${open.length > 0 ? `; the board is waiting for ${some(open)}` : `, which is in ${task.state}`}.`,
    `Run \`constellation pipeline ${task.id} --exec\` for the current dispatch, then its \`next\` command.`,
  );
}
