import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { expect, test, vi } from 'vitest';
import { Draft } from '../../src/install/editing/draft.ts';
import { install, uninstall } from '../../src/install/installing.ts';
import { survey } from '../../src/install/survey.ts';
import { TARGET_NAMES } from '../../src/install/targets.ts';
import { HARNESSES } from '../../src/messages/harness.ts';
import { tempFolder, write } from '../support/project.ts';
import { settingsFiles } from './settings-files.ts';

const RUNS = { seed: 6, numRuns: 12 };
const PARTS = HARNESSES.flatMap((harness) => TARGET_NAMES.map((target) => [harness, target]));
const anyOrder = fc.shuffledSubarray(PARTS, { minLength: PARTS.length });
const identity = fc.constantFrom({}, { agent: 'ada', server: 'http://[::1]:7/mcp' });

/** A checkout without git, whose commands run in this process. */
function checkout(files) {
  const home = tempFolder();
  vi.stubEnv('HOME', home);
  vi.spyOn(process, 'argv', 'get').mockReturnValue([process.execPath, process.env.CONSTELLATION_TEST_BIN]);
  const place = { root: join(home, 'app'), commonDir: join(home, 'git') };
  mkdirSync(place.root);
  write(place.root, files);
  const saving = (plan) => {
    const draft = new Draft(place);
    const outcome = plan(draft);
    draft.save();
    return outcome;
  };
  return {
    place,
    install: (parts, given = {}) =>
      saving((draft) => parts.flatMap(([harness, target]) => install(draft, [target], [harness], given).files)),
    uninstall: (parts) =>
      saving((draft) => parts.flatMap(([harness, target]) => uninstall(draft, [target], [harness]).files)),
    tree: () =>
      Object.fromEntries(
        readdirSync(place.root, { recursive: true }).map((name) => {
          const path = join(place.root, name);
          return [name, statSync(path).isFile() ? readFileSync(path, 'utf8') : null];
        }),
      ),
  };
}

function dataOf(file, text = '') {
  const errors = [];
  const body = text.replace(/^\uFEFF/, '');
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const data = file.endsWith('.toml') ? parseToml(body) : parseJson(body, errors, options);
  expect(errors).toEqual([]);
  return data ?? {};
}

/** Every plain value with its path, in the file's order. */
const leaves = (value, path = '') =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, `${path}/${key}`))
    : [`${path} = ${value}`];
const comments = (text = '') => text.match(/note \d+/g) ?? [];

test('install only adds, a second changes nothing, and uninstall in any order gives the same bytes', () => {
  const emptyFolders = fc.subarray(['.claude', '.agents/skills', '.opencode']);
  const property = (files, folders, installs, uninstalls, given) => {
    const project = checkout(files);
    for (const folder of folders) mkdirSync(join(project.place.root, folder), { recursive: true });
    const before = project.tree();

    project.install(installs, given);
    const installed = project.tree();
    for (const [file, text] of Object.entries(files)) {
      const own = leaves(dataOf(file, text));
      expect(leaves(dataOf(file, installed[file])).filter((leaf) => own.includes(leaf))).toEqual(own);
      expect(comments(installed[file])).toEqual(comments(text));
      expect(installed[file].startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
      if (text.includes('\r\n')) expect(installed[file]).not.toMatch(/(?<!\r)\n/);
    }
    expect(project.install(uninstalls).filter(({ change }) => change !== 'unchanged')).toEqual([]);

    project.uninstall(uninstalls.slice(0, 7));
    const left = HARNESSES.flatMap((harness) => {
      const { installed, outdated } = survey(project.place, harness);
      expect(outdated).toEqual([]);
      return installed.map((target) => [harness, target]);
    });
    expect(left.sort()).toEqual(uninstalls.slice(7).sort());
    project.install(installs.slice(0, 3), { agent: 'grace' });
    project.uninstall(uninstalls);
    expect(project.tree()).toEqual(before);
    expect(readdirSync(join(project.place.commonDir, 'constellation'))).toEqual([]);
  };
  fc.assert(fc.property(settingsFiles, emptyFolders, anyOrder, anyOrder, identity, property), RUNS);
});

test("in another clone, uninstall leaves the user's entries and comments, and nothing else", () => {
  const property = (files, installs, uninstalls, given) => {
    const project = checkout(files);
    project.install(installs, given);
    rmSync(project.place.commonDir, { recursive: true });
    project.uninstall(uninstalls);

    const tree = project.tree();
    expect(Object.keys(tree).filter((name) => tree[name] !== null && !(name in files))).toEqual([]);
    for (const [file, text] of Object.entries(files)) {
      // Only this clone could have known that a file with no entries was the user's.
      const entries = (content) => leaves(dataOf(file, content)).filter((leaf) => leaf !== '/version = 1');
      expect(entries(tree[file])).toEqual(entries(text));
      expect(comments(tree[file])).toEqual(comments(text));
    }
  };
  fc.assert(fc.property(settingsFiles, anyOrder, anyOrder, identity, property), RUNS);
});
