import { test } from 'vitest';
import { ECOSYSTEMS, VARIANTS } from './ecosystems.ts';
import { bugFix, wholeTask } from './tasks.ts';

// Together these take about as long as the interpreted ecosystems, which run beside them.

const compiled = Object.entries(ECOSYSTEMS).filter(([, { isCompiled }]) => isCompiled);

test.for(compiled)('%s: a task goes from init to its pull request', wholeTask);
test.for(Object.entries(VARIANTS))('%s: a bug fix is proved and covered', bugFix);
