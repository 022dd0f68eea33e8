import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plural, some } from '../core/phrases.ts';
import type { Task } from '../core/schema.ts';
import { isUnfinished } from '../core/task.ts';
import { AGENTS } from '../core/vocabulary.ts';
import { baseTip, detectBase } from '../git/base.ts';
import { git } from '../git/git.ts';
import { findGitHubRemote } from '../git/remote.ts';
import { ghProblem } from '../github/pull-request.ts';
import { LAYOUTS } from '../install/layouts.ts';
import { survey } from '../install/survey.ts';
import { HARNESSES, type Harness } from '../messages/harness.ts';
import { readRole } from '../render/roles.ts';
import { chooseRunner } from '../runners/choose.ts';
import { gitFolderOf, type Place } from '../store/locate.ts';
import { openBoard } from '../store/read.ts';
import { readSettings, type Settings } from '../store/settings.ts';
import { errorMessage, KnownError } from '../system/errors.ts';
import { detectToolchain } from '../toolchains/detect.ts';
import { worktreeOf } from './context.ts';

export interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'error';
  detail: string;
  hint?: string;
}

type Finding = Omit<Diagnosis, 'name'>;

const OLDEST_GIT = [2, 38] as const;

/** Looks at everything that a task will need, and changes nothing. */
export async function diagnose(place: Place): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  const examine = async (name: string, look: () => Finding | null | Promise<Finding>): Promise<void> => {
    try {
      const finding = await look();
      if (finding) diagnoses.push({ name, ...finding });
    } catch (error) {
      diagnoses.push({
        name,
        status: 'error',
        detail: errorMessage(error),
        hint: error instanceof KnownError ? error.hint : undefined,
      });
    }
  };
  await examine('git', () => gitVersion(place));
  await examine('board', async () => {
    const board = await openBoard(place);
    await examine('worktrees', () => worktrees(place, board.current()));
    return ok(`${place.boardFile}, ${plural(board.lines.length, 'task')}`);
  });
  await examine('settings', async () => {
    const settings = readSettings(place);
    await examine('base', () => base(place, settings));
    await examine('tests', () => tests(place, settings));
    for (const name of Object.keys(settings.runners ?? {}))
      await examine(`runner ${name}`, () => runner(place, settings, name));
    const absent = settings.copy.filter((path) => !existsSync(join(place.root, path)));
    return absent.length > 0
      ? { status: 'warning', detail: `"copy" names ${some(absent)}, which the checkout lacks` }
      : ok('valid');
  });
  await examine('roles', () => ok(AGENTS.map((agent) => `${agent} (${readRole(place.root, agent).model})`).join(', ')));
  await examine('gh', () => gitHub(place));
  for (const name of HARNESSES) await examine(name, () => harness(place, name));
  if (!diagnoses.some(({ name }) => name in LAYOUTS))
    await examine('harnesses', () => ok('none is connected; `constellation install mcp hooks skills` does that'));
  return diagnoses;
}

function ok(detail: string): Finding {
  return { status: 'ok', detail };
}

async function gitVersion({ root }: Place): Promise<Finding> {
  const version = await git(root, ['version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const isRecent = major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1]);
  return isRecent
    ? ok(version)
    : { status: 'error', detail: version, hint: `Install git ${OLDEST_GIT.join('.')} or later.` };
}

async function base({ root }: Place, settings: Settings): Promise<Finding> {
  const name = settings.base ?? (await detectBase(root));
  return ok(`${name} at ${(await baseTip(root, name)).slice(0, 7)}`);
}

function tests({ root }: Place, { test, testsWaived }: Settings): Finding {
  if (testsWaived) return { status: 'warning', detail: 'waived by "test": false, so every pull request is a draft' };
  const { missing } = detectToolchain(root);
  const installs = missing.map(({ what, install }) => `For ${what}, run: ${install}`).join(' ');
  if (!test.command) {
    const hint = `${installs} Then run \`constellation init\` again, or set test.command and test.junit in constellation.json.`;
    return {
      status: 'warning',
      detail: 'there is no test command, so only tasks made with --no-tests can start',
      hint: hint.replace(/^ Then run/, 'Run'),
    };
  }
  return installs ? { status: 'warning', detail: test.command, hint: installs } : ok(test.command);
}

async function runner({ root }: Place, { runners }: Settings, name: string): Promise<Finding> {
  await chooseRunner(name, runners).requireReady(root);
  return ok('ready');
}

function worktrees(place: Place, tasks: Task[]): Finding {
  const inUse = tasks
    .filter(isUnfinished)
    .flatMap((task) => [task, ...task.subtasks.filter(isUnfinished)])
    .filter((item) => item.worktree && item.head);
  const gone = inUse.filter((item) => !gitFolderOf(worktreeOf(place, item)));
  if (gone.length === 0) return ok(`${new Set(inUse.map(({ worktree }) => worktree)).size} in use`);
  const detail = `deleted or moved: ${some(
    gone.map(({ id }) => id),
    10,
  )}`;
  return { status: 'warning', detail, hint: "The task's next step mends it, or makes it again from the branch." };
}

async function gitHub({ root }: Place): Promise<Finding> {
  const remote = await findGitHubRemote(root);
  if (!remote) return ok('not needed: with no GitHub remote, the result is a branch and a body file');
  const problem = await ghProblem(remote.repository, root);
  return problem
    ? { status: 'error', detail: problem.error, hint: problem.hint }
    : ok(`can open pull requests in ${remote.repository}`);
}

function harness(place: Place, name: Harness): Finding | null {
  const { installed, outdated, next } = survey(place, name);
  if (installed.length === 0) return null;
  const shown = installed.map((target) => (outdated.includes(target) ? `${target} (out of date or edited)` : target));
  const detail = `installed: ${shown.join(', ')}`;
  const update = outdated.length > 0 ? [`Run \`constellation install ${outdated.join(' ')} --harness ${name}\`.`] : [];
  const hint = [...update, ...next].join(' ');
  return hint ? { status: 'warning', detail, hint } : ok(detail);
}
