import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isAlive, until } from '../../headless/fleet.ts';
import { git, tempFolder, write } from '../../support/project.ts';
import { makeRepository, STATE } from './actions.ts';

// Successive jobs in fresh clones, with scripted agents, real git and real gh, against a loopback stand-in for GitHub.

const BRANCH = 'constellation/issue-7';
const WAIVED = { settings: { test: false } };
const blocked = (reason) => ({ block: { verdict: 'BLOCKED', reason } });
const agents = (fleet) => fleet.starts().map(({ agent }) => agent);

test('a hostile issue stops with a draft, and a note finishes the same pull request in a second job', async () => {
  const folder = tempFolder();
  const [trap, seen] = [join(folder, 'trap'), join(folder, 'seen')];
  const title = `"; touch ${trap}; $(touch ${trap}) @octocat`;
  const body = `'\`touch ${trap}\`\n::error::forged\nCloses #4 <img src=x>`;
  const setup = `env | grep -E '^(GH_TOKEN|CONSTELLATION_STATE_KEY)=.' >> ${seen}; echo ran >> ${seen}`;
  const script = { altair: [blocked('Which way round?')] };
  const { github, fleet, label, dispatch } = await makeRepository(script, { settings: { setup } });

  const first = await label({ title, body });
  expect(first.codes, first.log).toEqual([0, 4, 0]);
  expect(github.pullRequests).toMatchObject([{ head: BRANCH, draft: true }]);
  expect(first.summary).toMatch(/Stopped:.*Which way round\?[\s\S]*\/pull\/1/);
  expect(first.summary).not.toMatch(/<img|@octocat|#4/);
  expect(first.log).toMatch(/^::stop-commands::(.+)$[\s\S]*Which way round[\s\S]*^::\1::$/m);
  expect(fleet.starts()[0].prompt).toContain(body);

  // Git gets the token from gh's environment, and from nowhere else.
  const credentials = (GH_TOKEN) =>
    execFileSync('git', ['credential', 'fill'], {
      cwd: first.clone.root,
      input: 'protocol=https\nhost=github.localhost\n',
      env: { ...process.env, ...first.clone.env, GH_TOKEN, GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '' },
      stdio: 'pipe',
    }).toString();
  expect(credentials('dummy')).toContain('password=dummy');
  expect(() => credentials('')).toThrow('could not read Username');

  const person = first.clone;
  person.git('checkout', '--detach', `origin/${BRANCH}`);
  person.commit({ 'NOTES.md': 'Pushed to the draft.' });
  person.git('push', 'origin', `HEAD:${BRANCH}`);

  const second = await dispatch({ note: 'Left to right.' });
  expect(second.codes, second.log).toEqual([0, 0, 0]);
  expect(agents(fleet)).toEqual(['vega', 'deneb', 'rigel', 'altair', 'altair', 'polaris']);
  expect(fleet.starts()[4].prompt).toContain('Left to right.');
  expect(github.pullRequests).toMatchObject([{ draft: false, body: expect.stringMatching(/^Closes #7$/m) }]);
  expect(git(github.bare, 'show', `${BRANCH}:NOTES.md`)).toBe('Pushed to the draft.');
  expect(second.summary).toMatch(/Finished[\s\S]*1 of 1 criterion proved/);
  expect(fleet.starts().flatMap(({ keys }) => keys)).toEqual([]);
  expect(existsSync(trap)).toBe(false);
  expect(readFileSync(seen, 'utf8')).toMatch(/^(ran\n)+$/);
});

test('nothing starts without write access, without the key, or by hand for an issue that was never labelled', async () => {
  const { github, fleet, label, dispatch } = await makeRepository({});
  for (const [job, code, cause] of [
    [await label({ by: 'tom' }), 3, 'tom has no write access'],
    [await label({ key: '' }), 3, 'is not set'],
    [await dispatch({}), 2, 'Nothing is saved for issue 7'],
  ]) {
    expect(job, job.log).toMatchObject({ codes: [0, code, 0], summary: expect.stringContaining(cause) });
  }
  expect(fleet.starts()).toEqual([]);
  expect(git(github.bare, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test("after a lost machine and a cancellation the label goes on, with unsaved files and without a stranger's edit", async () => {
  const script = { deneb: [{ hang: true }], rigel: [{ hang: true, children: true }] };
  const { github, fleet, label } = await makeRepository(script, WAIVED);
  const lost = await label({
    isLost: true,
    async during(step) {
      await fleet.started('deneb');
      await until(() => git(github.bare, 'ls-tree', '--name-only', STATE).includes('r1.report.md'));
      step.kill('SIGKILL');
    },
  });
  expect(lost.codes).toEqual([0, 'SIGKILL']);

  const cancelled = await label({
    async during(step) {
      write((await fleet.started('rigel')).cwd, { 'half.txt': 'Half done.' });
      step.kill('SIGINT');
    },
  });
  expect(cancelled.codes, cancelled.log).toEqual([0, 130, 0]);
  expect(cancelled.summary).toContain('The task is in developing');
  expect(fleet.starts().at(-1).children.filter(isAlive)).toEqual([]);

  const last = await label({ body: 'Now do something else.' });
  expect(last.codes, last.log).toEqual([0, 0, 0]);
  expect(agents(fleet)).toEqual(['vega', 'deneb', 'deneb', 'rigel', 'rigel', 'altair', 'polaris']);
  expect(git(github.bare, 'show', `${BRANCH}:half.txt`)).toBe('Half done.');
  expect(JSON.stringify(fleet.starts())).not.toContain('something else');
  expect(last.summary).toContain('Edit passed over');
});

test("questions before any code get a draft and wait for an answer, such as a writer's edit of their issue", async () => {
  const script = { deneb: [{ block: { confidence: 1, questions: ['One or two?'] } }] };
  const { github, fleet, label, dispatch } = await makeRepository(script, WAIVED);
  expect((await label({ author: 'maya' })).codes).toEqual([0, 4, 0]);
  expect(github.pullRequests).toMatchObject([{ draft: true, body: expect.stringContaining('One or two?') }]);
  expect((await label({ author: 'maya' })).codes).toEqual([0, 4, 0]);
  expect(agents(fleet)).toEqual(['vega', 'deneb']);
  expect((await label({ author: 'maya', body: 'One.' })).codes).toEqual([0, 0, 0]);
  expect(fleet.starts()[2].prompt).toContain('One.');

  // A note rejects a finished task, and running that job again does not reject it twice.
  for (const _attempt of [1, 2]) {
    const { codes, log } = await dispatch({ note: 'Document it.' }, { id: 99 });
    expect(codes, log).toEqual([0, 0, 0]);
  }
  expect(agents(fleet).filter((agent) => agent === 'rigel')).toHaveLength(2);
  expect(github.pullRequests).toHaveLength(1);
});

test('a secret is kept sealed, is safe from a wrong key, can be taken out by hand, and is pushed only if accepted', async () => {
  const secret = ['ghp', 'Zq7Lw2Xc9Vb4Nm1Kj8Hg5Fd3Sa6Po0IuYtRe'].join('_');
  const fixture = secret.replace('Zq7', 'Ab3');
  const script = { rigel: [{ files: { 'src/token.js': `'${secret}'\n`, 'src/fixture.js': `'${fixture}'\n` } }] };
  const { github, label, dispatch, clone } = await makeRepository(script, WAIVED);
  const published = () => git(github.bare, 'cat-file', '--batch-all-objects', '--batch');

  const stopped = await label();
  expect(stopped.codes, stopped.log).toEqual([0, 4, 0]);
  expect(stopped.summary).toMatch(/No draft was opened[\s\S]*accept-secrets/);
  expect((await dispatch({ note: 'Go on.', 'accept-secrets': 'false' })).codes).toEqual([0, 4, 0]);
  expect(published() + stopped.summary + stopped.log).not.toContain(secret.slice(7));
  // Neither as it stands, nor merely encoded.
  for (const name of ['board', 'bundle']) {
    const stored = Buffer.from(git(github.bare, 'show', `${STATE}:${name}`), 'base64');
    expect(stored.toString('latin1')).not.toMatch(/TASK-001|PACK/);
    expect(() => gunzipSync(stored.subarray(12, -16))).toThrow();
  }

  const saved = git(github.bare, 'rev-parse', STATE);
  const wrong = await label({ key: 'another key, which is just as long' });
  expect(wrong).toMatchObject({ codes: [0, 3, 0], summary: expect.stringContaining('does not open') });
  expect(git(github.bare, 'rev-parse', STATE)).toBe(saved);

  const person = clone();
  const { worktree } = await person.ok('ci', 'restore', '7');
  expect((await person.run(['ci', 'restore', '7'])).stderr).toContain('has tasks already');
  const folder = resolve(person.root, worktree);
  git(folder, 'rm', 'src/token.js');
  git(folder, 'commit', '--amend', '--no-edit');
  await person.ok('ci', 'save', '7');

  const accepted = await dispatch({ 'accept-secrets': 'true' });
  expect(accepted.codes, accepted.log).toEqual([0, 0, 0]);
  expect(published()).toContain(fixture);
  expect(published()).not.toContain(secret);
});
