import { plural } from '../../core/phrases.ts';
import { diagnose } from '../../engine/doctor.ts';
import { restoreBoard } from '../../store/restore.ts';
import type { Answer, Call } from '../call.ts';
import { table } from '../terminal/layout.ts';

export async function run({ place, options }: Call<{ restore?: boolean }>): Promise<Answer> {
  const restored = options.restore ? await restoreBoard(place) : undefined;
  const checks = await diagnose(place);
  const ok = checks.every(({ status }) => status !== 'error');
  const rows = checks.flatMap(({ status, name, detail, hint }) => [
    [status, name, detail],
    ...(hint ? [['', '', hint]] : []),
  ]);
  const lines = [
    restored === null && 'The board is sound, so nothing was restored.',
    restored && `Restored ${plural(restored.tasks, 'task')} from ${restored.from}.`,
    restored?.damaged && `The corrupt board is kept as ${restored.damaged}.`,
    table(rows),
  ];
  return {
    data: { ok, restored, checks },
    text: () => lines.filter(Boolean).join('\n'),
    exitCode: ok || restored ? 0 : 1,
  };
}
