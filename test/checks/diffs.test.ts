import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addedInHistory,
  addedLines,
  changedFiles,
  diffSize,
  filesWithRemovedLines,
  readFileAt,
} from '../../src/git/diffs.ts';
import { makeProject, write } from '../support/project.ts';
import { SEEDED } from './cases.ts';

const LONG = 'one\ntwo\nthree\nfour\nfive\nsix\n';

function repository(files) {
  return makeProject({ bare: true, init: false, settings: null, files });
}

test("tells additions, edits, moves and deletions apart, whatever the user's diff settings", async () => {
  const project = await repository({ grown: 'a\n', edited: 'b\n', gone: 'c\n', old: LONG });
  project.git('config', 'diff.noprefix', 'true');
  project.git('config', 'diff.renames', 'false');
  project.commit({
    grown: 'a\nz\n',
    edited: 'y\n',
    gone: null,
    old: null,
    moved: LONG.replace('six', '6'),
    new: 'x\n',
  });
  const range = [project.root, 'HEAD~', 'HEAD'];

  expect((await changedFiles(...range)).map(Object.values)).toEqual([
    ['edited', 'edited', false],
    ['gone', 'gone', true],
    ['grown', 'grown', false],
    ['moved', 'old', false],
    ['new', null, false],
  ]);
  expect(await filesWithRemovedLines(...range)).toEqual(['edited', 'gone', 'old']);
  expect(await diffSize(...range)).toEqual({ files: 5, added: 4, removed: 3 });
  expect((await addedLines(...range)).map(({ file, number }) => `${file}:${number}`)).toEqual([
    'edited:1',
    'grown:2',
    'moved:6',
    'new:1',
  ]);
  expect(await readFileAt(project.root, 'HEAD', 'gone')).toBeNull();
});

test('of a merge, the history holds only what neither parent had', async () => {
  const project = await repository({ a: 'start\n' });
  project.git('checkout', '-b', 'side');
  project.commit({ a: 'side\n' });
  project.git('checkout', 'main');
  project.commit({ a: 'main\n' });
  project.git('merge', '--no-commit', '--strategy=ours', 'side');
  project.commit({ a: 'main\nside\nslipped in\n' });
  const commit = project.git('rev-parse', 'HEAD');
  const lines = await addedInHistory(project.root, 'HEAD~', commit);
  expect(lines.filter((line) => line.commit === commit)).toEqual([
    { file: 'a', number: 3, text: 'slipped in', commit },
  ]);
});

test('finds each added line at its place, however much names and lines look like a patch', async () => {
  const line = fc.constantFrom(
    '++ b/x',
    '-- a/x',
    '@@ -1 +9 @@',
    'diff --git a b',
    'commit 1',
    '\\ No newline',
    '',
    'é\r',
  );
  const name = fc.constantFrom('a b', 'quo"te', 'tab\t', 'back\\slash', 'é', 'bell\x07\x01', '-dash');
  const marked = fc.array(fc.tuple(line, fc.boolean()), { minLength: 1, maxLength: 12 });
  const project = await repository({ start: '' });
  const property = fc.asyncProperty(name, marked, async (file, entries) => {
    // Old lines are numbered, so that there is only one way to align the two versions.
    const lines = entries.map(([text, isNew], index) => ({
      file,
      number: index + 1,
      text: isNew ? text : `${text} ${index}!`,
      isNew,
    }));
    for (const version of [lines.filter(({ isNew }) => !isNew), lines]) {
      write(project.root, { [file]: version.map(({ text }) => `${text}\n`).join('') });
      project.git('add', '-A');
      project.git('commit', '--allow-empty', '-m', 'A version');
    }
    const expected = lines.filter(({ isNew }) => isNew).map(({ isNew: _, ...place }) => place);
    expect(await addedLines(project.root, 'HEAD~', 'HEAD')).toEqual(expected);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});
