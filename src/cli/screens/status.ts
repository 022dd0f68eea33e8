import { plural } from '../../core/phrases.ts';
import { type Duty, STATES } from '../../core/vocabulary.ts';
import type { Activity, Request } from '../../views/overview.ts';
import { elapsed } from '../output.ts';
import type { Status } from '../status.ts';
import { type Block, type Cell, command, joined, line, type Span, section, spaced, toned } from '../terminal/blocks.ts';
import { proofMarks, stateMark } from './marks.ts';

const DUTY_WORDS: Record<Duty, string> = {
  update: 'updating',
  check: 'checking',
  prove: 'proving',
  merge: 'merging',
  publish: 'publishing',
};

const REQUEST_LABELS: Record<Request['kind'], Span> = {
  stop: toned('bad', '✗ stopped'),
  stall: toned('bad', '✗ stalled'),
  acceptance: toned('attention', '● delivered'),
};

export function statusScreen({ total, counts, needsPerson, running, idle, more }: Status): Block[] {
  if (total === 0) return [line(['The board is empty. Add a task: ', command('constellation create --title "..."')])];
  const idleRows = idle.map((entry) => [entry.task, stateMark(entry.state), command(entry.command)]);
  const otherRequests = rest(more.needsPerson, ': ', command('constellation list --needs-you'));
  return spaced(
    needsPerson.length > 0
      ? section('Needs you', spaced(...needsPerson.map(requestBlocks), otherRequests))
      : [line(toned('quiet', 'Nothing needs you.'))],
    section('Running', [{ rows: running.map(activityRow), indent: 2, clips: true }, ...rest(more.running)]),
    section('Begun, with nothing running', [{ rows: idleRows, indent: 2 }, ...rest(more.idle)]),
    section(plural(total, 'task'), [line(tally(counts), 2)]),
  );
}

export function answerRows(request: Request): Cell[][] {
  return [request.command, request.otherwise].flatMap((answer) => (answer ? [[command(answer)]] : []));
}

export function activityRow({ task, agent, model, duty, retry, startedAt, title }: Activity): Cell[] {
  return [
    task,
    toned('active', agent),
    toned('quiet', duty ? DUTY_WORDS[duty] : (model ?? '')),
    elapsed(startedAt),
    [toned('attention', retry ? `retry ${retry}  ` : ''), title],
  ];
}

function requestBlocks(request: Request): Block[] {
  const { task, title, kind, reason, proof, since } = request;
  const criteria = proof ? proofMarks(proof) : [];
  return [
    {
      rows: [[task, [REQUEST_LABELS[kind], toned('quiet', ` ${elapsed(since)} ago`)], toned('heading', title)]],
      indent: 2,
      clips: true,
    },
    ...(criteria.length > 0 ? [line(['Criteria: ', ...criteria], 4)] : []),
    { rows: [[reason], ...answerRows(request)], indent: 4 },
  ];
}

function tally(counts: Status['counts']): Cell {
  const marks = STATES.filter((state) => counts[state] > 0).map((state) =>
    stateMark(state, `${counts[state]} ${state}`),
  );
  return joined(
    marks.map((mark) => ({ ...mark, whole: true })),
    '  ',
  );
}

function rest(count: number, ...after: (string | Span)[]): Block[] {
  return count > 0 ? [line([`and ${count} more`, ...after], 2)] : [];
}
