import { MISHAPS } from '../mishaps.ts';
import { recordStories, rewind } from '../scenes.ts';
import { type Trial, tally } from '../trial.ts';

export async function run(trial: Trial): Promise<void> {
  const recordings = await recordStories();
  const each = trial.size(1, 24);
  const cases = Object.entries(MISHAPS).flatMap(([name, mishap]) =>
    Array.from({ length: each }, (_, number) => ({ name, mishap, dice: trial.dice(`${name} ${number}`), result: '' })),
  );
  const lanes = recordings.map(async ({ box, scenes }, lane) => {
    for (const one of cases.filter((_, index) => (index + trial.seed) % recordings.length === lane)) {
      const scene = one.dice.pick(scenes);
      rewind(box, scene);
      await trial.attempt(`${one.name} before ${scene.name}`, async () => {
        one.result = await one.mishap(box, scene, one.dice);
      });
    }
  });
  await Promise.all(lanes);
  for (const name of Object.keys(MISHAPS))
    console.log(`${name}: ${tally(cases.flatMap((one) => (one.name === name ? one.result || 'violated' : [])))}`);
}
