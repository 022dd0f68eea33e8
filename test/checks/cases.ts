import fc from 'fast-check';

export const SEEDED = { seed: 20_240_607, numRuns: 200 };

/** A test case from its id. A first part with a dot in it is the file. */
export function testCase(id, status = 'passed', more = {}) {
  const suites = id.split(' > ');
  const name = suites.pop();
  const file = suites[0]?.includes('.') ? suites.shift() : null;
  return { id, name, suites, file, status, message: '', loadFailure: false, ...more };
}

const word = fc.constantFrom('adds', 'works', 'sum', 'empty list', 'a/b', 'é');

/** Few words, so that names repeat. */
export const someCases = fc.array(
  fc
    .tuple(fc.subarray(['test/a.test.js'], { maxLength: 1 }), fc.array(word, { minLength: 1, maxLength: 3 }))
    .map((parts) => testCase(parts.flat().join(' > '))),
  { maxLength: 20 },
);

/** 50,000 tests that count how often they are read, which bounds the work without a clock. */
export function countedSuite() {
  const meter = { reads: 0 };
  const counting = {
    get(test, key) {
      meter.reads++;
      return test[key];
    },
  };
  const id = (index) => `test/f${index % 500}.test.js > case ${index} works`;
  return { meter, cases: Array.from({ length: 50_000 }, (_, index) => new Proxy(testCase(id(index)), counting)) };
}
