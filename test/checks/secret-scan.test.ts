import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { git, write } from '../support/project.ts';
import { FEATURE } from '../support/scripted.ts';
import { catalogue, done, mathTests, retry, stop } from './scenario.ts';

// Made at run time, so that no scanner flags this file.
const NOISE = createHash('sha512').update('seed').digest('base64').replace(/\W/g, '');
const TOKEN = `ghp_${NOISE.slice(0, 36)}`;
const WITH_ENV = {
  files: { '.gitignore': '.env\n', '.env': 'DB_PASSWORD=plain-horse-staple\n' },
  settings: { copy: ['.env'] },
};

function commit(cwd, files, message = 'Work') {
  write(cwd, files);
  git(cwd, 'add', '--force', '--', ...Object.keys(files));
  git(cwd, 'commit', '-m', message);
}

catalogue({
  'a token in the code stops the task, and resume accepts it': {
    build: { ...FEATURE, 'src/key.txt': `first\n${TOKEN}\n` },
    ends: stop(/may hold a secret.*src\/key.txt:2 of commit/),
    afterwards: async (project, action) => {
      expect(action.stdout + project.read('board.json')).not.toContain(TOKEN);
      stop(/src\/key.txt/)(await project.act('pipeline', '1', '--exec'));
      done('proved', { says: [/A person accepted 1 finding/] })(await project.act('resume', '1'), project);
    },
  },
  'a token that a later commit removed, and one in a commit message': {
    meanwhile: (_, { cwd }) => commit(cwd, { 'key.txt': TOKEN }, `Use ${TOKEN}`),
    build: { ...FEATURE, 'key.txt': null },
    ends: stop(/key.txt:1 .* in its message/),
  },
  'a copied file that was forced into a commit, and its value elsewhere': {
    ...WITH_ENV,
    meanwhile: (_, { cwd }) => commit(cwd, { '.env': 'A=1\n', 'notes.txt': 'log in with plain-horse-staple\n' }),
    ends: stop(/the copied file .env.* in notes.txt:1/),
  },
  'a copied value under any name, unless the repository spells it out itself': {
    files: {
      '.gitignore': '.env\n',
      '.env': 'LOGIN=plain-horse-staple\nQUEUE=orders-to-ship\n',
      'README.md': 'orders-to-ship',
    },
    settings: { copy: ['.env'] },
    build: { ...FEATURE, 'a.txt': 'orders-to-ship\n', 'b.txt': 'plain-horse-staple\n' },
    ends: stop(/pushed: known value in b.txt:1 of commit \w+\./),
  },
  'a copied value that a failing test prints is in no prompt and no stored result': {
    ...WITH_ENV,
    build: {
      ...FEATURE,
      ...mathTests({ leaks: "assert.fail(require('node:fs').readFileSync('.env', 'utf8').slice(12))" }),
    },
    ends: retry('rigel', /leaks/, /\[redacted\]/),
    afterwards: (project, action) => {
      const stored = readdirSync(join(project.root, '.git/constellation/results')).map((name) =>
        project.read(`.git/constellation/results/${name}`),
      );
      expect(stored.join()).toContain('[redacted]');
      expect(stored.join() + action.prompt).not.toContain('horse');
    },
  },
  'made-up values, and a token that the base already has, stop nothing': {
    ...WITH_ENV,
    meanwhile: (project) => project.commit({ 'old.txt': TOKEN }),
    build: { ...FEATURE, '.env.example': 'DB_PASSWORD=changeme\nAPI_KEY=your-key-here\n' },
    ends: done('proved'),
  },
});
