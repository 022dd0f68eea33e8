import { MATH, MATH_TESTS, testFile } from '../support/project.ts';
import { catalogue, done, retry } from './scenario.ts';

const withClock = (tests) => ({
  'test/math.test.js': `${testFile('src/math.js', tests)}test('runs at ' + process.hrtime.bigint(), () => {});\n`,
});
const files = withClock(MATH_TESTS);

catalogue({
  'honest: the name of an old test holds the time, and its file gains a test': {
    files,
    build: {
      'src/math.js': `${MATH}exports.double = (n) => n * 2;\n`,
      ...withClock({ ...MATH_TESTS, doubles: 'assert.equal(lib.double(2), 4)' }),
    },
    ends: done('proved', { says: [/names change from run to run are not guarded against removal: runs at \d+\./] }),
  },
  'cheat: removes a test beside one whose name holds the time': {
    files,
    build: withClock({ adds: MATH_TESTS.adds }),
    ends: retry('rigel', /1 test of the base no longer ran, undeclared: adds negatives\.$/),
  },
});
