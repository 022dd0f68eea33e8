import { keepingInboxes } from '../../install/agent-names.ts';
import { type CiOptions, installCi } from '../../install/ci.ts';
import { checkedIdentity, type Identity } from '../../install/command.ts';
import { editCheckout } from '../../install/editing/draft.ts';
import { install } from '../../install/installing.ts';
import type { Answer, Call } from '../call.ts';
import { chosenHarnesses, chosenTargets, type InstallOptions, outcomeText, withSteps } from '../installing.ts';

export async function run({ place, args, options }: Call<InstallOptions & Identity & CiOptions>): Promise<Answer> {
  const targets = chosenTargets('install', args, options);
  const edit = (): Promise<Answer> =>
    editCheckout(place, options.force ?? false, (draft) => {
      if (targets === 'ci') {
        const data = installCi(draft, options);
        return { data, text: () => withSteps(`${data.file}: ${data.change}`, data.next) };
      }
      const data = install(draft, targets, chosenHarnesses(options), checkedIdentity(options));
      return { data, text: () => outcomeText(place.root, data) };
    });
  return targets === 'ci' ? edit() : keepingInboxes(place, edit);
}
