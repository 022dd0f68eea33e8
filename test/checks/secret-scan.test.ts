import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { git, write } from '../support/project.ts';
import { FEATURE } from '../support/scripted.ts';
import { catalogue, done, stop } from './scenario.ts';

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
  'made-up values, and a token that the base already has, stop nothing': {
    ...WITH_ENV,
    meanwhile: (project) => project.commit({ 'old.txt': TOKEN }),
    build: { ...FEATURE, '.env.example': 'DB_PASSWORD=changeme\nAPI_KEY=your-key-here\n' },
    ends: done('proved'),
  },
});
