import type { Answer, Call } from '../call.ts';
import { statusScreen } from '../screens/status.ts';
import { readStatus } from '../status.ts';
import { render } from '../terminal/layout.ts';

export async function run({ place, options }: Call<{ watch?: boolean; json?: boolean }>): Promise<Answer> {
  if (options.watch) {
    await (await import('../live-status.ts')).watchStatus(place, Boolean(options.json));
    return {};
  }
  const status = await readStatus(place);
  return { data: status, view: () => render(statusScreen(status)) };
}
