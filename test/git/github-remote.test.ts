import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { githubRepository } from '../../src/git/github-remote.ts';

let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'github-remote-'));
});

afterEach(() => rmSync(home, { recursive: true }));

test.each([
  'https://github.com/acme/app',
  'https://github.com/acme/app.git',
  'https://github.com/acme/app.git/',
  'https://github.com/acme/app.git\n',
  'http://www.github.com/acme/app/',
  'HTTPS://GitHub.com:443/acme/app',
  'https://someone@github.com/acme/app',
  'https://x-access-token:p@ss:word@github.com/acme/app.git',
  'git://github.com/acme/app.git',
  'ssh://git@github.com/acme/app.git',
  'git+ssh://git@github.com/acme/app.git',
  'ssh://git@ssh.github.com:443/acme/app.git',
  'git@github.com:acme/app.git',
  'org-123@github.com:/acme/app',
  'github.com:acme/app',
  'git@github.com-work:acme/app.git',
  'ssh://github.com_second-key/acme/app',
])('%j is on github.com', (url) => {
  expect(githubRepository(url, { HOME: home })).toBe('github.com/acme/app');
});

test.each([
  ['git@github.com:Some_One/my.app-2.js.git', 'github.com/Some_One/my.app-2.js'],
  ['https://github.com/acme/.github', 'github.com/acme/.github'],
  ['http://github.localhost/acme/app.git', 'github.localhost/acme/app'],
  ['corp@corp.ghe.com:acme/app.git', 'corp.ghe.com/acme/app'],
])('%s is %s', (url, repository) => {
  expect(githubRepository(url, { HOME: home })).toBe(repository);
});

test.each([
  '',
  '/srv/github.com/acme/app.git',
  '../github.com:acme/app',
  'github.com/acme/app',
  'C:/acme/app',
  'file://github.com/acme/app',
  'git@gitlab.com:acme/app.git',
  'https://gist.github.com/acme/0123abcd.git',
  'https://notgithub.com/acme/app',
  'https://notghe.com/acme/app',
  'https://github.com.example.org/acme/app',
  'https://github.com@example.org/acme/app',
  'https://example.org#@github.com/acme/app',
  'https://github.com-work/acme/app',
  'git@github.com-work.example.org:acme/app',
  'https://github.com/acme',
  'https://github.com/acme/.git',
  'https://github.com/acme/..',
  'https://github.com/acme/app/pull/1',
  'git@github.com:acme/$(app)',
])('%j is not a GitHub repository', (url) => {
  expect(githubRepository(url, { HOME: home })).toBeNull();
});

test('GH_HOST names an enterprise host, and no other', () => {
  const env = { HOME: home, GH_HOST: 'Code.Example.com' };
  expect(githubRepository('ssh://git@code.example.com:2222/acme/app', env)).toBe('code.example.com/acme/app');
  expect(githubRepository('git@code.example.com-work:acme/app', env)).toBe('code.example.com/acme/app');
  expect(githubRepository('git@github.com:acme/app', env)).toBe('github.com/acme/app');
  expect(githubRepository('git@other.example.com:acme/app', env)).toBeNull();
});

test.each([
  ['GH_CONFIG_DIR', '.'],
  ['XDG_CONFIG_HOME', 'gh'],
  ['HOME', '.config/gh'],
])("gh's hosts.yml, found through %s, names enterprise hosts", (variable, folder) => {
  const hosts = 'code.example.com:\n    users:\n        nested:\n"ported.example.com:8443": {}\n# old.example.com:\n';
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, 'hosts.yml'), hosts);
  const env = { [variable]: home };
  expect(githubRepository('https://code.example.com/acme/app', env)).toBe('code.example.com/acme/app');
  expect(githubRepository('git@ported.example.com:acme/app', env)).toBe('ported.example.com:8443/acme/app');
  for (const host of ['nested', 'old.example.com', 'example.com']) {
    expect(githubRepository(`git@${host}:acme/app`, env)).toBeNull();
  }
});
