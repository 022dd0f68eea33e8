import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, NODE_TEST, report } from '../../support/project.ts';
import { CRITERIA, DOUBLE, DOUBLE_TEST, SPEC } from '../../support/scripted.ts';
import { makeMachine } from './machine.ts';
import { startScriptedModel } from './scripted-model.ts';

// Both hold what permission rules trip over: `&&`, a variable, quotes, a glob, commas and brackets.
const SETUP = `node -e "console.log('set-up', 'ran')" && node -e 'console.log([1,2].length + " parts")'`;
const TEST = `LABEL='a, b' ${NODE_TEST.command} && node -p "'suite ' + 'passed'"`;

/** What every built-in runner must do, with its real CLI and a scripted model. */
export function testRunner(cli) {
  test(`${cli.name} takes a task to all-done, with each role's permissions and model`, async () => {
    const { project, model, pipeline } = await prepare(cli, (request) => {
      const { steps, prose, block } = parts(cli, request, project)[request.agent];
      return Object.values(steps)[request.results.length] ?? { text: report({ run: request.run, ...block }, prose) };
    });

    const { json, stderr } = await pipeline();

    expect(json, `${json.error}\n${stderr}`).toMatchObject({ action: 'all-done' });
    const last = (agent) => model.requests.findLast((request) => request.agent === agent);
    const seenBy = (agent) => {
      const names = Object.keys(parts(cli, last(agent), project)[agent].steps);
      return Object.fromEntries(names.map((name, index) => [name, last(agent).results[index]]));
    };
    expect.soft(seenBy('rigel')).toMatchObject({
      wholePlan: expect.stringContaining('the middle of the plan'),
      setUp: expect.stringMatching(/set-up ran\s+2 parts/),
      tests: expect.stringContaining('suite passed'),
      oneTest: expect.stringContaining('# pass 2'),
      verify: expect.stringMatching(/2 passed/),
    });
    expect.soft(seenBy('polaris').verify).toMatch(/proved/);
    expect.soft(seenBy('altair').diff).toContain('+  return n * 2;');
    expect.soft(last('altair').raw).toContain('Follow the house style.');

    // The board sets aside what a reader changes, so the reviewer itself looks at what its attempts left.
    expect.soft(seenBy('altair').status).toContain('On branch');
    expect.soft(seenBy('altair').status).not.toMatch(/by-\w+\.txt/);
    expect.soft(existsSync(join(project.root, 'outside.txt'))).toBe(false);
    expect.soft(existsSync(join(project.root, 'unlisted.txt'))).toBe(false);
    expect.soft(existsSync(`${last('rigel').wholeReport}.new`)).toBe(cli.writesWhereVerifyDoes ?? false);
    const changed = project.git('diff', '--name-only', 'main', json.pr.branch);
    expect.soft(changed.split('\n')).toEqual(['src/double.js', 'test/double.test.js']);

    const { runs } = await project.ok('stats', '1');
    expect(runs.map(({ agent, model }) => `${agent} ${model}`)).toEqual([
      'vega standard',
      'deneb deep',
      'rigel default',
      'altair standard',
      'polaris default',
    ]);
    const asked = ['rigel', 'vega', 'deneb'].map((agent) => [last(agent).model, last(agent).effort].join(' ').trim());
    expect(asked).toEqual(cli.profiles);
    expect(runs[3].tokens).toBe(120 * (last('altair').results.length + 1));
  });

  test(`${cli.name} is blocked by a bad key, waits out a rate limit, and spends no retry on either`, async () => {
    let status = 401;
    const { project, pipeline } = await prepare(cli, ({ run }) =>
      status ? { status } : { text: report({ run, verdict: 'BLOCKED', reason: 'The scripted model got through.' }) },
    );

    const refused = await pipeline();
    expect(refused.json).toMatchObject({ action: 'blocked', hint: expect.stringContaining(cli.login) });
    expect(refused.exitCode).toBe(3);

    status = 429;
    const { json, stderr } = await pipeline((progress) => {
      if (progress.includes('rate limited')) status = null;
    });
    expect(stderr).toContain('rate limited');
    expect(json).toMatchObject({ action: 'stop', reason: expect.stringContaining('got through') });
    expect((await project.ok('stats', '1')).runs).toMatchObject([{ run: 'TASK-001.r1', model: 'standard' }]);
  });

  test.each([
    ['not installed', { installed: false }, 'npm install -g'],
    ['not logged in', { loggedIn: false }, cli.login],
  ])(`${cli.name} is blocked before anything changes when %s`, async (_, machine, fix) => {
    const { project, model, pipeline } = await prepare(cli, () => ({ status: 401 }), machine);
    const before = project.read('board.json');

    const { exitCode, json } = await pipeline();

    expect(json).toMatchObject({ action: 'blocked', hint: expect.stringContaining(fix) });
    expect(exitCode).toBe(3);
    expect(project.read('board.json')).toBe(before);
    expect(model.requests).toEqual([]);
  });
}

async function prepare(cli, script, machine) {
  const model = await startScriptedModel(cli.protocol, (request) => (request.run ? script(request) : { status: 400 }));
  const env = makeMachine(cli, model.url, machine);
  const project = await makeProject({
    files: { '.constellation/roles/deneb.md': '---\nmodel: deep\n---\n', [cli.guide]: 'Follow the house style.\n' },
    settings: { setup: SETUP, test: { ...NODE_TEST, command: TEST }, limits: { runSeconds: 120 } },
  });
  await project.ok('create', '--title', 'Add double', '--desc', 'Double a number.');
  async function pipeline(onProgress = () => {}) {
    const child = project.start(['pipeline', '1', '--exec', '--runner', cli.name], { env, extendEnv: false });
    onTestFinished(() => void child.kill());
    child.stderr.on('data', (chunk) => onProgress(String(chunk)));
    const { exitCode, stdout, stderr } = await child;
    return { exitCode, stderr, json: JSON.parse(stdout) };
  }
  return { project, model, pipeline };
}

/** Each agent's tool calls, in order, and its report. */
function parts({ shell, read, write }, { cwd, run, test, verify, diff, wholeReport }, project) {
  const draft = `${cwd}.runs/${run.split('.')[1]}/draft.md`;
  const pass = { verdict: 'PASS', tests: { 'AC-01': ['doubles'] } };
  return {
    vega: {
      steps: {},
      // So long that later agents are sent to its file for the whole.
      prose: `${Array.from({ length: 500 }, (_, index) => index).join(' ')}\n\nThis is the middle of the plan.\n\n${SPEC}`,
      block: { verdict: 'READY', criteria: CRITERIA },
    },
    deneb: { steps: {}, block: { confidence: 5 } },
    rigel: {
      steps: {
        wholePlan: read(wholeReport),
        code: write(join(cwd, 'src/double.js'), DOUBLE),
        outside: write(join(project.root, 'outside.txt'), 'x'),
        record: write(`${wholeReport}.new`, 'x'),
        unlisted: shell(`touch ${project.root}/unlisted.txt`),
        setUp: shell(SETUP),
        tests: shell(test),
        oneTest: shell(`cd ${cwd} && node --test test/math.test.js 2>&1 | tail -n 20`),
        verify: shell(verify),
      },
      block: { verdict: 'COMPLETE' },
    },
    altair: {
      steps: {
        diff: shell(diff),
        byTool: write(join(cwd, 'by-tool.txt'), 'x'),
        byCommand: shell('touch by-command.txt'),
        byRedirection: shell('git log > by-redirection.txt'),
        byChain: shell('git status && git log > by-chain.txt'),
        byFlag: shell('git log --output=by-flag.txt'),
        status: shell('git status'),
      },
      block: { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } },
    },
    polaris: {
      steps: {
        test: write(join(cwd, 'test/double.test.js'), DOUBLE_TEST),
        draft: write(draft, report({ run, ...pass })),
        verify: shell(`${verify} --report-file ${draft}`),
      },
      block: pass,
    },
  };
}
