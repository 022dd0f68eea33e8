import { findItem } from '../../core/task.ts';
import { openBoard, readTask } from '../../store/read.ts';
import { history } from '../../views/history.ts';
import { statistics, totals } from '../../views/statistics.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';
import { runsBlock, totalsText } from '../screens/runs.ts';
import { statisticsScreen } from '../screens/statistics.ts';
import { line, section } from '../terminal/blocks.ts';
import { render } from '../terminal/layout.ts';

const NO_RUNS = [line('No runs yet.')];

export async function run({ place, args: [given] }: Call): Promise<Answer> {
  if (given === undefined) {
    const data = statistics((await openBoard(place)).each());
    return { data, view: () => render(data.runs.length > 0 ? statisticsScreen(data) : NO_RUNS) };
  }
  const id = await resolveId(place, given);
  const task = await readTask(place, id.task);
  const runs = history(place, task, findItem(task, id.item));
  const data = { runs, totals: totals(runs) };
  return {
    data,
    view: () =>
      render(runs.length > 0 ? section(id.item, [runsBlock(runs, id.item)], totalsText(data.totals)) : NO_RUNS),
  };
}
