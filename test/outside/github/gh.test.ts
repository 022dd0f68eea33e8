import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { githubRepository } from '../../../src/git/github-remote.ts';
import {
  ghProblem,
  openPullRequest,
  type PullRequest,
  type PullRequestInput,
} from '../../../src/github/pull-request.ts';
import { Blocked } from '../../../src/system/errors.ts';
import { type Failure, type StandIn, startStandIn } from './stand-in.ts';

const head = 'constellation/TASK-001';
const title = 'Add a cart';
const body = '## Criteria\n\n| AC-01 | proved ✓ |\n';

let github: StandIn;
let cwd: string;

beforeEach(async () => {
  github = await startStandIn();
  for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  cwd = mkdtempSync(join(tmpdir(), 'gh-test-'));
  git('init', '--initial-branch=main');
  git('commit', '--allow-empty', '--message=Start');
  git('switch', '--create', head);
  git('commit', '--allow-empty', '--message=Work');
  github.addOrigin(cwd);
  git('push', 'origin', 'main', head);
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await github.close();
  rmSync(cwd, { recursive: true });
  expect(github.strayRequests).toEqual([]);
});

describe('opening', () => {
  test.each([false, true])('creates a pull request with draft: %s', async (draft) => {
    expect(await open({ draft })).toEqual({ url: 'http://github.localhost/acme/app/pull/1', number: 1, draft });
    expect(github.pullRequests).toMatchObject([{ base: 'main', head, title, body, draft }]);
  });

  test("the checkout's origin reads as GitHub and leads to the bare repository", () => {
    expect(githubRepository(git('config', 'remote.origin.url'), {})).toBe(github.repository);
    expect(git('--git-dir', github.bare, 'rev-parse', head)).toBe(git('rev-parse', 'HEAD'));
  });

  test("leaves a fork's branch of the same name alone", async () => {
    github.addPullRequest({ head, headOwner: 'stranger', title: 'Theirs' });
    expect(await open()).toMatchObject({ number: 2 });
    expect(github.pullRequests).toMatchObject([{ title: 'Theirs' }, { title }]);
  });

  test.each(['CLOSED', 'MERGED'] as const)('opens a new one after a %s one', async (state) => {
    github.addPullRequest({ head, state, title: 'Old' });
    expect(await open()).toMatchObject({ number: 2 });
    expect(github.pullRequests).toMatchObject([{ title: 'Old' }, { title, state: 'OPEN' }]);
  });

  test("is not misled by the user's settings for gh", async () => {
    vi.stubEnv('GH_FORCE_TTY', '80');
    vi.stubEnv('CLICOLOR_FORCE', '1');
    vi.stubEnv('GH_PAGER', 'touch paged');
    vi.stubEnv('GH_REPO', 'someone/else');
    expect(await open()).toEqual(await open());
    expect(readdirSync(cwd)).toEqual(['.git']);
  });
});

describe('updating', () => {
  test.each([
    [false, false],
    [false, true],
    [true, false],
    [true, true],
  ])('replaces the text, from draft: %s to draft: %s', async (before, draft) => {
    const { url } = github.addPullRequest({ head, draft: before });
    expect(await open({ draft })).toEqual({ url, number: 1, draft });
    expect(github.pullRequests).toMatchObject([{ title, body, draft }]);
  });

  test('finds its own behind pages of forks', async () => {
    github.addPullRequest({ head });
    for (let fork = 0; fork < 120; fork++) github.addPullRequest({ head, headOwner: `fork-${fork}` });
    expect(await open()).toMatchObject({ number: 1 });
    expect(github.pullRequests.filter((stored) => stored.title === title)).toHaveLength(1);
  });

  test('keeps the base that a person chose', async () => {
    github.addPullRequest({ head, base: 'release' });
    await open();
    expect(github.pullRequests).toMatchObject([{ base: 'release', title }]);
  });

  test('prefers the one against its base', async () => {
    github.addPullRequest({ head });
    github.addPullRequest({ head, base: 'release' });
    expect(await open()).toMatchObject({ number: 1 });
  });

  test('gets by with a gh that asks for the retired classic projects', async () => {
    github.addPullRequest({ head });
    const error = 'Projects (classic) is being deprecated in favor of the new Projects experience';
    github.failNext({ error }, 'PullRequestByNumber');
    await open();
    expect(github.operations).toContain('RestUpdate');
    expect(github.pullRequests).toMatchObject([{ title, body }]);
  });
});

describe('a repository without drafts', () => {
  test('gets an ordinary pull request whose title says Draft until it is ready', async () => {
    github.settings.drafts = false;
    for (const step of ['create', 'update']) {
      expect(await open({ draft: true, body: step })).toMatchObject({ number: 1, draft: false });
      expect(github.pullRequests).toMatchObject([{ title: '[Draft] Add a cart', body: step, draft: false }]);
    }
    await open({ draft: false });
    expect(github.pullRequests).toMatchObject([{ title }]);
  });
});

describe('races and crashes', () => {
  test.each(['PullRequestForBranch', 'PullRequestCreate'])('adopts one that appears before %s', async (operation) => {
    github.beforeNext(operation, () => github.addPullRequest({ head, draft: true }));
    expect(await open()).toMatchObject({ number: 1, draft: false });
    expect(github.pullRequests).toMatchObject([{ title, body, draft: false }]);
  });

  test('calls at the same time end with one pull request', async () => {
    const results = await Promise.all([open(), open(), open()]);
    expect(results.map((result) => result.number)).toEqual([1, 1, 1]);
    expect(github.pullRequests).toHaveLength(1);
  });

  test.each([
    { operation: 'PullRequestCreate', exists: false, draft: true },
    { operation: 'ConvertPullRequestToDraft', exists: true, draft: true },
    { operation: 'PullRequestUpdate', exists: true, draft: false },
    { operation: 'PullRequestReadyForReview', exists: true, draft: false },
  ])('finishes after the answer to $operation is lost', async ({ operation, exists, draft }) => {
    if (exists) github.addPullRequest({ head, draft: !draft });
    github.failNext('lose-answer', operation);
    await blocked({ draft });
    expect(await open({ draft })).toMatchObject({ number: 1, draft });
    expect(github.pullRequests).toMatchObject([{ title, body, draft }]);
  });

  test.each([false, true])('a failed edit towards draft: %s leaves a draft', async (draft) => {
    github.addPullRequest({ head, draft: !draft });
    github.failNext({ status: 502, message: 'Bad Gateway' }, 'PullRequestUpdate');
    await blocked({ draft });
    expect(github.pullRequests).toMatchObject([{ draft: true }]);
  });
});

describe('untrusted text', () => {
  test.each(['--draft', '-', '$(touch a) `touch b`; touch c', `"'\\ %s @file {owner} 日本語 🚀`])(
    'stays text: %s',
    async (text) => {
      for (const step of ['create', 'update']) {
        await open({ title: text, body: `${text}\n${step}` });
        expect(github.pullRequests).toMatchObject([{ title: text, body: `${text}\n${step}`, draft: false }]);
      }
      expect(readdirSync(cwd)).toEqual(['.git']);
    },
  );

  test.each([
    ['control characters', 'One\r\ntwo\0three\x07', 'One two three'],
    ['nothing in it', ' \n', head],
    ['too many characters', '🚀'.repeat(100_000), `${'🚀'.repeat(255)}…`],
  ])('a title with %s is made to fit', async (_, given, sent) => {
    await open({ title: given });
    expect(github.pullRequests).toMatchObject([{ title: sent }]);
  });

  test('a body arrives whole up to the limit, and is refused past it', async () => {
    const longest = 'é'.repeat(65_536);
    expect((await blocked({ body: `${longest}!` })).message).toContain('Body is too long');
    await open({ body: longest });
    expect((await blocked({ body: `${longest}!` })).hint).toContain('Shorten');
    expect(github.pullRequests).toMatchObject([{ body: longest }]);
  });
});

describe('failures', () => {
  test.each<[string, () => unknown, RegExp, RegExp]>([
    ['gh is not installed', () => vi.stubEnv('PATH', cwd), /not installed/, /cli\.github\.com/],
    [
      'nobody is logged in',
      () => vi.stubEnv('GH_TOKEN', '').stubEnv('GH_HOST', ''),
      /not logged in/,
      /login --hostname github\.localhost/,
    ],
    ['the token is wrong', () => vi.stubEnv('GH_TOKEN', 'expired'), /401/, /gh auth login/],
    ['GitHub is down', () => github.failNext({ status: 502, message: 'Bad Gateway' }), /502/, /is up/],
    ['the rate limit is hit', () => github.failNext({ error: 'API rate limit exceeded' }), /rate limit/, /Wait/],
    ['gh is another program', () => putScriptBeforeGh('echo hello'), /cannot be read: hello/, /gh --version/],
    ['gh dies silently', () => putScriptBeforeGh('exit 7'), /exit code 7/, /gh auth status/],
  ])('%s', async (_, arrange, cause, fix) => {
    const explained = { error: expect.stringMatching(cause), hint: expect.stringMatching(fix) };
    arrange();
    const { message, hint } = await blocked();
    expect({ error: message, hint }).toEqual(explained);
    expect(github.pullRequests).toEqual([]);
    arrange();
    expect(await ghProblem(github.repository, cwd)).toEqual(explained);
  });

  test.each<[Failure, string, string]>([
    [{ error: 'Resource not accessible by integration' }, 'not accessible', 'write access'],
    [{ error: 'A pull request already exists for acme:other.' }, 'already exists', 'try again'],
    ['hang', 'gh pr create gave no answer within 5 s', 'network'],
  ])('creating meets %j, then works', async (failure, cause, fix) => {
    github.failNext(failure, 'PullRequestCreate');
    const { message, hint } = await blocked({ deadlineMs: 5000 });
    expect(message).toContain(cause);
    expect(hint).toContain(fix);
    expect(await open()).toMatchObject({ number: 1 });
  });

  test("the deadline holds when a wrapper's child keeps the pipes open", async () => {
    putScriptBeforeGh('while echo waiting; do sleep 0.1; done & wait');
    expect((await blocked({ deadlineMs: 300 })).message).toContain('no answer');
  });

  test('GitHub cannot be reached', async () => {
    await github.close();
    expect((await blocked()).hint).toContain('network');
  });

  test('the branch is not on GitHub', async () => {
    const { message, hint } = await blocked({ head: 'unpushed' });
    expect(message).toContain('No commits between main and unpushed');
    expect(hint).toContain("the task's branch");
  });

  test('the repository is not there', async () => {
    expect((await blocked({ repository: 'github.localhost/acme/gone' })).hint).toContain("remote's URL");
  });

  test('a missing folder is not taken for a missing gh', async () => {
    expect((await blocked({ cwd: join(cwd, 'removed') })).message).toContain('it is gone');
  });
});

describe('ghProblem', () => {
  test.each(['ADMIN', 'WRITE', null])('finds none with permission %s', async (permission) => {
    github.settings.permission = permission;
    expect(await ghProblem(github.repository, cwd)).toBeNull();
  });

  test.each([
    [{ permission: 'READ' }, 'cannot write'],
    [{ archived: true }, 'is archived'],
  ])('reports %j', async (settings, cause) => {
    Object.assign(github.settings, settings);
    expect((await ghProblem(github.repository, cwd))?.error).toContain(cause);
  });
});

function open(changes: Partial<PullRequestInput> = {}): Promise<PullRequest> {
  const { repository } = github;
  return openPullRequest({ repository, cwd, base: 'main', head, title, body, draft: false, ...changes });
}

async function blocked(changes: Partial<PullRequestInput> = {}): Promise<Blocked> {
  const outcome = await open(changes).catch((error: unknown) => error);
  expect(outcome).toBeInstanceOf(Blocked);
  return outcome as Blocked;
}

function putScriptBeforeGh(script: string): void {
  writeFileSync(join(cwd, 'gh'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${cwd}${delimiter}${process.env.PATH}`);
}

function git(...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}
