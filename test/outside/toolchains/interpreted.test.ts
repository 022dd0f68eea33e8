import { test } from 'vitest';
import { ECOSYSTEMS } from './ecosystems.ts';
import { wholeTask } from './tasks.ts';

const interpreted = Object.entries(ECOSYSTEMS).filter(([, { isCompiled }]) => !isCompiled);

test.for(interpreted)('%s: a task goes from init to its pull request', wholeTask);
