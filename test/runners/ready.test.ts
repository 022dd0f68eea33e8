import { describe, expect, test, vi } from 'vitest';
import { MODELS } from '../../src/core/vocabulary.ts';
import { chooseRunner } from '../../src/runners/choose.ts';
import { write } from '../support/project.ts';
import { makeLaunch, standIn, useEmptyHome } from './support.ts';

useEmptyHome();

/** "ready", or the message and the fix. */
function readiness(name, settings) {
  return chooseRunner(name, { [name]: settings })
    .requireReady(process.env.HOME)
    .then(
      () => 'ready',
      ({ exitCode, message, hint }) => `${exitCode}: ${message} ${hint}`,
    );
}

test.each(['claude', 'codex', 'gemini', 'opencode', 'mine'])(
  '%s is blocked where its program is missing',
  async (name) => {
    expect(await readiness(name, { command: ['no-such-agent'] })).toMatch(/^3: .*not installed: `no-such-agent`/);
  },
);

test('a command runner is found on PATH, and not started', async () => {
  expect(await readiness('mine', { command: ['git', 'no-such-command'] })).toBe('ready');
});

test.each([
  [JSON.stringify({ loggedIn: false, apiProvider: 'firstParty' }), /^3: .*claude auth login/],
  [JSON.stringify({ loggedIn: false, apiProvider: 'bedrock' }), /^ready/],
  ['unknown command', /^ready/],
])('claude is refused only when it surely has no login: %s', async (status, expected) => {
  expect(await readiness('claude', standIn({ auth: [1, status] }))).toMatch(expected);
});

test.each([
  ['nothing else', () => {}, /^3: .*codex login/],
  ['a provider in a comment', () => write(process.env.HOME, { '.codex/config.toml': '# model_provider = "x"' }), /^3:/],
  ['a provider', () => write(process.env.HOME, { '.codex/config.toml': 'model_provider = "x"' }), /^ready/],
  ['a key', () => vi.stubEnv('CODEX_API_KEY', 'made-up'), /^ready/],
])('codex without a stored login, and with %s', async (_, arrange, expected) => {
  arrange();
  expect(await readiness('codex', standIn({ login: [1, '', 'Not logged in\n'] }))).toMatch(expected);
});

describe('opencode', () => {
  const VARIANTS = {
    'p/many': ['none', 'low', 'medium', 'high', 'xhigh', 'max'],
    'p/three': ['minimal', 'low', 'medium', 'high'],
    'p/two': ['high', 'max'],
    'p/a/plain': [],
  };
  const entry = ([name, variants]) =>
    `${name}\n${JSON.stringify({ variants: Object.fromEntries(variants.map((variant) => [variant, {}])) }, null, 2)}\n`;
  const configured = (model, models) => ({
    ...standIn({ debug: [0, JSON.stringify({ model })], models: [0, Object.entries(VARIANTS).map(entry).join('')] }),
    models,
  });

  test.each([
    ['p/many', {}, ['p/many medium', 'p/many high', 'p/many xhigh']],
    ['p/three', {}, ['p/three low', 'p/three medium', 'p/three high']],
    ['p/two', {}, ['p/two', 'p/two high', 'p/two max']],
    ['p/a/plain', { standard: 'p/three' }, ['p/a/plain', 'p/three medium', 'p/three high']],
    [
      undefined,
      { default: 'p/a/plain', standard: 'p/a/plain', deep: 'p/two' },
      ['p/a/plain', 'p/a/plain', 'p/two max'],
    ],
  ])('steps up from %s with %j', async (model, models, steps) => {
    const runner = chooseRunner('opencode', { opencode: configured(model, models) });
    await runner.requireReady(process.env.HOME);
    const chosen = MODELS.map((profile) => runner.invocation(makeLaunch({ model: profile })).command.join(' '));
    expect(chosen.map((line) => line.split('--model ')[1].replace('--variant ', ''))).toEqual(steps);
  });

  test.each([
    [undefined, /^3: .*has no model.*runners\.opencode\.models/],
    ['other/model', /^3: .*not logged in.*opencode auth login/],
    ['p/a/plain', /^3: .*too few reasoning variants.*runners\.opencode\.models/],
  ])('says what is needed with the model %s', async (model, expected) => {
    expect(await readiness('opencode', configured(model))).toMatch(expected);
  });
});
