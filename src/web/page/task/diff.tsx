import type { JSX } from 'preact';
import { plural } from '../../../core/phrases.ts';
import type { Changes, FileDiff } from '../../changes.ts';
import { useLive } from '../live.ts';
import { Command } from '../parts/content.tsx';
import { Blank, Unavailable } from '../parts/feedback.tsx';
import { Pager } from '../parts/navigation.tsx';
import type { Route } from '../route.ts';
import { patchLines } from './patch.ts';

const NOTICES = {
  rest: 'This diff is cut here. The command above shows all of it.',
  binary: 'This file is binary, or too large to show.',
};

export function Diff({ id, route }: { id: string; route: Route }): JSX.Element {
  const answer = useLive<Changes>(`/tasks/${id}/changes`, route.query);
  const changes = answer?.data;
  if (!changes) return <Unavailable answer={answer} />;
  if (changes.total === 0)
    return <Blank title="No changes yet" text="The diff appears once an agent's work is committed." />;
  return (
    <div class="stack">
      <div class="row">
        <h2>{plural(changes.total, 'changed file')}</h2>
        <div class="end">
          <Command line={changes.command} />
        </div>
      </div>
      {changes.entries.map((file) => (
        <File key={file.path} file={file} />
      ))}
      <Pager route={route} of={changes} />
    </div>
  );
}

function File({ file: { path, from, deleted, patch, lacks } }: { file: FileDiff }): JSX.Element {
  return (
    <details class="file panel" open>
      <summary data-stop>
        <code>{from && from !== path ? `${from} → ${path}` : path}</code> {!from && <span class="chip good">new</span>}
        {deleted && <span class="chip bad">deleted</span>}
      </summary>
      <table>
        <tbody>
          {patchLines(patch).map(({ kind, before, after, text }) => (
            <tr class={kind}>
              <td class="number">{before}</td>
              <td class="number">{after}</td>
              <td class="code">{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {lacks && <p class="notice warn">{NOTICES[lacks]}</p>}
      {!lacks && !patch && <p class="padded soft">No line changed.</p>}
    </details>
  );
}
