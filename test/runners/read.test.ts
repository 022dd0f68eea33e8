import { describe, expect, test } from 'vitest';
import { chooseRunner } from '../../src/runners/choose.ts';

function read(name, exitCode, events, stderr = '') {
  const stdout = events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event))).join('\n');
  return chooseRunner(name, { mine: { command: ['agent'] } }).read({ exitCode, stdout, stderr });
}

const TALK_OF_ERRORS = 'Handles status 429: rate limit, and an invalid API key.';

describe('claude', () => {
  const usage = { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: 5, service_tier: 'standard' };
  const result = (fields) => ({ type: 'result', subtype: 'success', total_cost_usd: 0.5, usage, ...fields });

  test('a report is a report whatever it discusses, and a cut first line is passed over', () => {
    expect(read('claude', 0, ['{"type":"assist', result({ is_error: false, result: TALK_OF_ERRORS })])).toEqual({
      kind: 'report',
      text: TALK_OF_ERRORS,
      tokens: 125,
      costUsd: 0.5,
    });
  });

  test.each([
    [429, 'API Error', 'rate-limit', undefined],
    [529, 'API Error', 'rate-limit', undefined],
    [null, "You've hit your session limit · resets 3am", 'rate-limit', undefined],
    [401, 'API Error', 'refusal', 'claude auth login'],
    [null, 'Not logged in · Please run /login', 'refusal', 'claude auth login'],
    [400, 'Credit balance is too low', 'refusal', 'Add credit'],
    [404, "There's an issue with the selected model", 'refusal', 'runners.claude.models'],
    [400, 'Prompt is too long', 'failure', undefined],
  ])('status %s with "%s" is a %s, and is still charged', (status, cause, kind, hint) => {
    expect(read('claude', 1, [result({ is_error: true, api_error_status: status, result: cause })])).toEqual({
      kind,
      cause,
      hint: hint && expect.stringContaining(hint),
      tokens: 125,
      costUsd: 0.5,
    });
  });

  test('reaching the budget is a failure with its cost', () => {
    const spent = result({
      is_error: true,
      subtype: 'error_max_budget_usd',
      errors: ['Reached maximum budget ($0.5)'],
    });
    expect(read('claude', 1, [spent])).toMatchObject({ kind: 'failure', cause: spent.errors[0], costUsd: 0.5 });
  });

  test('a killed run counts each of its turns once', () => {
    const turn = (id) => ({ type: 'assistant', message: { id, usage } });
    expect(read('claude', null, [turn('a'), turn('a'), turn('b')])).toEqual({
      kind: 'failure',
      cause: 'it was killed',
      tokens: 250,
    });
  });
});

describe('codex', () => {
  const said = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });

  test('the report is the last message, and cached tokens are not counted twice', () => {
    const warning = { type: 'item.completed', item: { type: 'error', message: 'Model metadata not found' } };
    const usage = { input_tokens: 100, cached_input_tokens: 80, output_tokens: 20 };
    expect(
      read('codex', 0, [warning, said('Looking.'), said(TALK_OF_ERRORS), { type: 'turn.completed', usage }]),
    ).toEqual({
      kind: 'report',
      text: TALK_OF_ERRORS,
      tokens: 120,
    });
  });

  test.each([
    ['exceeded retry limit, last status: 429 Too Many Requests', 'rate-limit'],
    ["You've hit your usage limit. Try again at 3:00 AM.", 'rate-limit'],
    ['unexpected status 401 Unauthorized: no', 'refusal'],
    ['Missing environment variable: `MY_KEY`.', 'refusal'],
    ['Quota exceeded. Check your plan and billing details.', 'refusal'],
    ['stream disconnected before completion: http://127.0.0.1:429/v1', 'failure'],
  ])('"%s" is a %s', (message, kind) => {
    expect(read('codex', 1, [said('Half done.'), { type: 'turn.failed', error: { message } }])).toMatchObject({
      kind,
      cause: message,
    });
  });

  test('a message from a turn that never ended is no report', () => {
    expect(read('codex', null, [said('Half done.')]).kind).toBe('failure');
  });
});

describe('gemini', () => {
  const said = (content, role = 'assistant') => ({ type: 'message', role, content });
  const stats = { total_tokens: 120 };

  test('the report is what follows the last tool call', () => {
    const events = [said('The prompt', 'user'), said('Looking.'), { type: 'tool_result' }, said('All '), said('done.')];
    expect(read('gemini', 0, [...events, { type: 'result', status: 'success', stats }])).toEqual({
      kind: 'report',
      text: 'All done.',
      tokens: 120,
    });
  });

  test.each([
    [429 % 256, 'You exceeded your current quota, please check your plan and billing details.', 'rate-limit'],
    [503 % 256, 'Unavailable', 'rate-limit'],
    [401 % 256, 'No', 'refusal'],
    [400 % 256, 'API key not valid. Please pass a valid API key.', 'refusal'],
    [41, 'Please set an Auth method', 'refusal'],
    [1, 'models/gone is not found for API version v1beta', 'refusal'],
    [53, 'Reached max session turns', 'failure'],
  ])('exit %i with "%s" is a %s', (exitCode, message, kind) => {
    const ending = read('gemini', exitCode, [{ type: 'result', status: 'error', error: { message }, stats }]);
    expect(ending).toMatchObject({ kind, cause: message, tokens: 120 });
  });
});

describe('opencode', () => {
  const tokens = { total: 125, input: 100, output: 20, reasoning: 0, cache: { read: 5, write: 0 } };
  const step = (messageID, text, reason, cost = 0.25) => [
    { type: 'text', part: { messageID, text } },
    { type: 'step_finish', part: { messageID, reason, cost, tokens } },
  ];
  const looking = step('a', 'Looking.', 'tool-calls');

  test('the report is the last step, and every step is charged', () => {
    expect(read('opencode', 0, [...looking, ...step('b', TALK_OF_ERRORS, 'stop')])).toEqual({
      kind: 'report',
      text: TALK_OF_ERRORS,
      tokens: 250,
      costUsd: 0.5,
    });
  });

  test('a model without a price has an unknown cost', () => {
    expect(read('opencode', 0, step('a', 'Done.', 'stop', 0)).costUsd).toBeUndefined();
  });

  test('exit 0 in the middle of the work is a failure', () => {
    expect(read('opencode', 0, looking)).toMatchObject({
      kind: 'failure',
      cause: expect.stringContaining('tool-calls'),
    });
  });

  test.each([
    ['APIError', { message: 'Slow down', statusCode: 429 }, 'rate-limit'],
    ['APIError', { message: 'No', statusCode: 429, responseBody: '{"code":"insufficient_quota"}' }, 'refusal'],
    ['ProviderAuthError', { message: 'No' }, 'refusal'],
    ['MessageOutputLengthError', undefined, 'failure'],
  ])('%s with %j is a %s', (name, data, kind) => {
    expect(read('opencode', 1, [...looking, { type: 'error', error: { name, data } }])).toMatchObject({
      kind,
      costUsd: 0.25,
    });
  });
});

test.each([
  [0, { kind: 'report', text: 'Done.' }],
  [75, { kind: 'rate-limit', cause: 'it exited with 75: Oh.' }],
  [1, { kind: 'failure', cause: 'it exited with 1: Oh.' }],
])('a command runner is read by its exit code, %i', (exitCode, ending) => {
  expect(read('mine', exitCode, ['Done.'], 'Oh.\n')).toEqual(ending);
});

test.each(['claude', 'codex', 'gemini', 'opencode'])('a crash of %s is a failure with the end of stderr', (name) => {
  const { kind, cause } = read(
    name,
    1,
    ['{"type":"result"}', 'null'],
    `${'x'.repeat(9000)}\n\x1b[31mSegfault\x1b[0m\n`,
  );
  expect(kind).toBe('failure');
  expect(cause).toMatch(/^it exited with 1: x{1,500} Segfault$/);
});
