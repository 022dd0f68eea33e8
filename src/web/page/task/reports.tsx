import type { JSX } from 'preact';
import { shortRunId } from '../../../core/ids.ts';
import type { Details } from '../../details.ts';
import type { RunText } from '../../run-text.ts';
import { useLive } from '../live.ts';
import { Panel, Rendered } from '../parts/content.tsx';
import { Blank, Unavailable } from '../parts/feedback.tsx';
import { Tabs } from '../parts/navigation.tsx';
import type { Route } from '../route.ts';
import { Timeline } from './timeline.tsx';

export function Reports({ task, route }: { task: Details; route: Route }): JSX.Element {
  const runs = task.runs.entries;
  const latest = runs.findLast(({ verdict }) => verdict) ?? runs.at(-1);
  if (!latest) return <Blank title="No reports yet" text="Each agent's report appears here when its run ends." />;
  const [run = shortRunId(latest.run), kind = 'report'] = route.path.slice(3);
  return (
    <div class="overview reports">
      <Text key={run} id={task.card.id} run={run} kind={kind} />
      <Timeline task={task} current={`${task.card.id}.${run}`} />
    </div>
  );
}

function Text({ id, run, kind }: { id: string; run: string; kind: string }): JSX.Element {
  const answer = useLive<RunText>(`/tasks/${id}/runs/${run}/${kind}`);
  if (!answer?.data) return <Unavailable answer={answer} />;
  const { title, kinds, text } = answer.data;
  const tabs = kinds.map((label) => ({ label, path: ['task', id, 'runs', run, label], isCurrent: label === kind }));
  return (
    <Panel title={title} aside={<Tabs label="Texts of the run" tabs={tabs} />}>
      <div class="padded">
        {text ? <Rendered prose={text} /> : <p class="soft">This run has left no {kind} so far.</p>}
      </div>
    </Panel>
  );
}
