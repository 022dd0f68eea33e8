import * as z from 'zod';
import { MODELS, type Model } from '../core/vocabulary.ts';
import { Blocked } from '../system/errors.ts';
import { parseJson } from './json.ts';
import type { RunnerSettings } from './runner.ts';

/** A variant is OpenCode's name for a reasoning effort. Each model has its own, or none. */
export type Choices = Partial<Record<Model, { model?: string; variant?: string }>>;

const SETTING = 'runners.opencode.models in constellation.json';
const configSchema = z.object({ model: z.string().optional() });
const modelSchema = z.object({ variants: z.record(z.string(), z.unknown()) });

/** OpenCode serves any provider, so the steps come from the user's model and the variants that it has. */
export async function chooseModels(
  named: NonNullable<RunnerSettings['models']>,
  ask: (...args: string[]) => Promise<string>,
  login: string,
): Promise<Choices> {
  // One question after the other: two first starts at once collide in OpenCode's database.
  let model = named.default ?? parseJson(await ask('debug', 'config'), configSchema)?.model;
  // Left to itself, OpenCode might send the code to one of its free hosted models.
  if (!model)
    throw new Blocked(
      'The runner opencode has no model.',
      `${login} Then name a model from \`opencode models\` as "default" of ${SETTING}.`,
    );
  const available = variantsByModel(await ask('models', '--verbose'));
  const choices: Choices = {};
  for (const [step, profile] of MODELS.entries()) {
    model = named[profile] ?? model;
    const variants = available.get(model);
    if (!variants)
      throw new Blocked(
        `The runner opencode is not logged in to a provider that has ${model}.`,
        `${login} Or name a model from \`opencode models\` in ${SETTING}.`,
      );
    const variant = threeSteps(variants)[step];
    if (step > 0 && !named[profile] && !variant)
      throw new Blocked(
        `${model} has too few reasoning variants for the profile "${profile}" to differ from the one before.`,
        `Name a model for each of ${MODELS.join(', ')} in ${SETTING}. They may be the same.`,
      );
    choices[profile] = { model, variant };
  }
  return choices;
}

/** The listing has each model's name on a line, followed by indented JSON. */
function variantsByModel(listing: string): Map<string, string[]> {
  const entries = [...listing.matchAll(/^(\S+\/[^\r\n]+)\r?\n(\{$.*?^\})/gms)];
  return new Map(
    entries.map(([, name = '', json = '']) => [name, Object.keys(parseJson(json, modelSchema)?.variants ?? {})]),
  );
}

/** From "medium" up where three are left, otherwise the top three. Asking for no variant counts as the lowest. */
function threeSteps(variants: string[]): (string | undefined)[] {
  if (variants.length < 2) return [];
  const ladder = [undefined, ...variants];
  const topThree = ladder.length - MODELS.length;
  return ladder.slice(ladder.includes('medium') ? Math.min(ladder.indexOf('medium'), topThree) : topThree);
}
