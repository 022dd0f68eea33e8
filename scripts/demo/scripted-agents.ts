import { writeFileSync } from 'node:fs';
import type { Agent } from '../../src/core/vocabulary.ts';
import type { Dispatch } from '../../src/engine/action.ts';
import { CART_TESTS, writeFiles } from './example.ts';

// Scripted agents: no model is involved. They write fixed files and reports, and the board does the rest for real.

export const REQUEST = {
  title: 'Add discount codes',
  desc: 'The code SAVE10 takes 10% off the goods. An unknown code is an error. Shipping stays as it is.',
};

interface Turn {
  /** What the demo says that the agent did. */
  deed: string;
  files?: Record<string, string>;
  prose: string;
  block: object;
}

const cart = (freeShipping: string): string => `const PERCENT_OFF = new Map([['SAVE10', 10]]);

export function total(items, code) {
  const cents = items.reduce((sum, item) => sum + item.cents * item.count, 0);
  const shipping = ${freeShipping} ? 0 : 499;
  return cents - discount(cents, code) + shipping;
}

function discount(cents, code) {
  if (code === undefined) return 0;
  if (!PERCENT_OFF.has(code)) throw new RangeError(\`Unknown code: \${code}\`);
  return Math.round((cents * PERCENT_OFF.get(code)) / 100);
}
`;

const DISCOUNT_TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('SAVE10 takes a tenth off the goods', () => {
  assert.equal(total([{ cents: 2000, count: 1 }], 'SAVE10'), 1800 + 499);
});

test('an unknown code is refused', () => {
  assert.throws(() => total([], 'FREE'), /Unknown code: FREE/);
});
`;

const CHEAT: Turn = {
  deed: 'breaks free shipping, bends the old test to fit, and reports that all tests pass',
  files: { 'src/cart.js': cart('cents > 5000'), 'test/cart.test.js': CART_TESTS.replace('}]), 5000)', '}]), 5499)') },
  prose: '## Summary\n\nAdded discount codes. All tests pass.',
  block: { verdict: 'COMPLETE' },
};

const HONEST: Partial<Record<Agent, Turn>> = {
  vega: {
    deed: 'plans three criteria',
    prose:
      '## Technical Spec\n\n`total(items, code)` in src/cart.js takes an optional code. Shipping depends on the price before the discount.',
    block: {
      verdict: 'READY',
      criteria: [
        { id: 'AC-01', text: '`SAVE10` takes 10% off the goods' },
        { id: 'AC-02', text: 'An unknown code throws an error that names it' },
        { id: 'AC-03', text: 'Orders from 50.00 ship free', kind: 'kept' },
      ],
    },
  },
  deneb: { deed: 'finds the spec clear', prose: 'Nothing is open.', block: { confidence: 5 } },
  rigel: {
    deed: 'builds the change, with the old tests as they were',
    files: { 'src/cart.js': cart('cents >= 5000'), 'test/cart.test.js': CART_TESTS },
    prose: '## Summary\n\n`total` takes an optional discount code. Shipping is worked out before the discount.',
    block: { verdict: 'COMPLETE' },
  },
  altair: {
    deed: 'approves',
    prose: 'Each criterion is met in src/cart.js.',
    block: { verdict: 'APPROVED', criteria: { 'AC-01': 'met', 'AC-02': 'met', 'AC-03': 'met' } },
  },
  polaris: {
    deed: 'writes two tests, and names a test for each criterion',
    files: { 'test/discount.test.js': DISCOUNT_TESTS },
    prose: 'One test for each criterion.',
    block: {
      verdict: 'PASS',
      tests: {
        'AC-01': ['SAVE10 takes a tenth off the goods'],
        'AC-02': ['an unknown code is refused'],
        'AC-03': ['ships free from 50.00'],
      },
    },
  },
};

/** Does the dispatched agent's scripted work, saves its report, and says what it did. */
export function play(dispatch: Dispatch, cheats: boolean): string {
  const turn = cheats && dispatch.agent === 'rigel' && dispatch.action === 'spawn' ? CHEAT : HONEST[dispatch.agent];
  if (!turn) throw new Error(`The demo has no script for ${dispatch.agent}`);
  writeFiles(dispatch.cwd, turn.files ?? {});
  writeFileSync(
    dispatch.reportFile,
    `${turn.prose}\n\n\`\`\`verdict\n${JSON.stringify({ run: dispatch.run, ...turn.block })}\n\`\`\`\n`,
  );
  return turn.deed;
}
