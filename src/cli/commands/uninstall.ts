import { uninstallCi } from '../../install/ci.ts';
import { editCheckout } from '../../install/editing/draft.ts';
import { uninstall } from '../../install/installing.ts';
import type { Answer, Call } from '../call.ts';
import { chosenHarnesses, chosenTargets, type InstallOptions, outcomeText } from '../installing.ts';

export async function run({ place, args, options }: Call<InstallOptions>): Promise<Answer> {
  const targets = chosenTargets('uninstall', args, options);
  return editCheckout(place, options.force ?? false, (draft) => {
    if (targets === 'ci') {
      const data = uninstallCi(draft);
      return { data, text: () => `${data.file}: ${data.change}` };
    }
    const data = uninstall(draft, targets, chosenHarnesses(options));
    return { data, text: () => outcomeText(place.root, data) };
  });
}
