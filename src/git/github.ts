import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import * as z from 'zod';
import { Blocked } from '../system/errors.ts';

export { githubRepository } from './github-remote.ts';

interface Target {
  /** `HOST/OWNER/NAME` */
  repository: string;
  cwd: string;
  /** For each call of gh. */
  deadlineMs?: number;
}

export interface PullRequestInput extends Target {
  base: string;
  head: string;
  title: string;
  body: string;
  draft: boolean;
}

export interface PullRequest {
  url: string;
  number: number;
  draft: boolean;
}

const DEADLINE_MS = 30_000;
const MAX_TITLE_LENGTH = 256;
const MAX_CAUSE_LENGTH = 500;
const EXIT_NOT_LOGGED_IN = 4;

const ALREADY_EXISTS = /pull request.* already exists/i;
const NO_DRAFTS = /draft.* not supported/i;
const RETIRED_PROJECTS = /Projects \(classic\)/i;

/** Overrides whatever would make gh ask, page, or decorate the output that we parse. */
const PLAIN_OUTPUT = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_NO_EXTENSION_UPDATE_NOTIFIER: '1',
  GH_PAGER: 'cat',
  GH_FORCE_TTY: '',
  GH_DEBUG: '0',
  CLICOLOR_FORCE: '0',
  NO_COLOR: '1',
};

const listedSchema = z.array(
  z.object({
    url: z.string(),
    number: z.number(),
    isDraft: z.boolean(),
    isCrossRepository: z.boolean(),
    baseRefName: z.string(),
  }),
);
const accessSchema = z.object({ viewerPermission: z.string().nullish(), isArchived: z.boolean() });

/** Opens the pull request for a pushed branch, or brings the open one up to date. Safe to repeat. */
export async function openPullRequest(input: PullRequestInput): Promise<PullRequest> {
  const existing = await findOpen(input);
  if (existing) return update(input, existing);
  try {
    return await create(input, input.draft);
  } catch (error) {
    const winner = isRefusal(error, ALREADY_EXISTS) && (await findOpen(input));
    if (!winner) throw error;
    return update(input, winner);
  }
}

/** Why a pull request could not be opened in this repository, or null where nothing stands in the way. */
export async function ghProblem(repository: string, cwd: string): Promise<{ error: string; hint: string } | null> {
  try {
    const args = ['repo', 'view', repository, '--json=viewerPermission,isArchived'];
    const access = parseAnswer(accessSchema, await gh({ repository, cwd }, args));
    if (access.isArchived) {
      return { error: `${repository} is archived.`, hint: 'Unarchive it, or point the remote at another repository.' };
    }
    // An app's token, as in GitHub Actions, has no permission to show, so only a known lack counts.
    if (access.viewerPermission === 'READ' || access.viewerPermission === 'TRIAGE') {
      return { error: `The account that gh uses cannot write to ${repository}.`, hint: accessHint(repository) };
    }
    return null;
  } catch (error) {
    if (error instanceof Blocked) return { error: error.message, hint: error.hint };
    throw error;
  }
}

async function findOpen(input: PullRequestInput): Promise<PullRequest | undefined> {
  // `--head` matches forks' branches too, and they could fill the default page of 30.
  const filter = [`--head=${input.head}`, '--state=open', '--limit=1000'];
  const answer = await ghPr(input, ['list', ...filter, '--json=url,number,isDraft,isCrossRepository,baseRefName']);
  const own = parseAnswer(listedSchema, answer).filter((listed) => !listed.isCrossRepository);
  // One that a person has pointed at another base is still ours.
  const found = own.find((listed) => listed.baseRefName === input.base) ?? own[0];
  return found && { url: found.url, number: found.number, draft: found.isDraft };
}

async function create(input: PullRequestInput, draft: boolean): Promise<PullRequest> {
  const args = ['create', `--base=${input.base}`, `--head=${input.head}`, `--title=${titleFor(input, draft)}`];
  try {
    const answer = await ghPr(input, [...args, '--body-file=-', ...(draft ? ['--draft'] : [])], input.body);
    const [url, number] = answer.match(/^https?:\/\/\S+\/pull\/(\d+)$/m) ?? [];
    if (!url) throw unreadableAnswer(answer);
    return { url, number: Number(number), draft };
  } catch (error) {
    if (draft && isRefusal(error, NO_DRAFTS)) return create(input, false);
    throw error;
  }
}

/** Becomes a draft first and ready last, so that a crash never leaves an unfinished text looking ready. */
async function update(input: PullRequestInput, existing: PullRequest): Promise<PullRequest> {
  const draft = input.draft && (existing.draft || (await convertToDraft(input, existing.number)));
  await edit(input, existing.number, titleFor(input, draft));
  if (existing.draft && !draft) await ghPr(input, ['ready', String(existing.number)]);
  return { ...existing, draft };
}

/** False where the repository has no drafts. */
async function convertToDraft(target: Target, number: number): Promise<boolean> {
  try {
    await ghPr(target, ['ready', String(number), '--undo']);
    return true;
  } catch (error) {
    if (isRefusal(error, NO_DRAFTS)) return false;
    throw error;
  }
}

async function edit(input: PullRequestInput, number: number, title: string): Promise<void> {
  try {
    await ghPr(input, ['edit', String(number), `--title=${title}`, '--body-file=-'], input.body);
  } catch (error) {
    if (!isRefusal(error, RETIRED_PROJECTS)) throw error;
    // An older gh, such as Debian's, asks for a field that GitHub has retired. The REST API needs none.
    const [host, owner, name] = input.repository.split('/');
    const args = ['api', `repos/${owner}/${name}/pulls/${number}`, `--hostname=${host}`, '--method=PATCH', '--input=-'];
    await gh(input, args, JSON.stringify({ title, body: input.body }));
  }
}

/** One line that GitHub accepts. Where a draft was wanted and cannot be had, the title says so instead. */
function titleFor(input: PullRequestInput, isDraft: boolean): string {
  const line = input.title.replace(/[\p{Cc}\s]+/gu, ' ').trim() || input.head;
  const characters = [...(input.draft && !isDraft ? `[Draft] ${line}` : line)];
  if (characters.length <= MAX_TITLE_LENGTH) return characters.join('');
  return `${characters.slice(0, MAX_TITLE_LENGTH - 1).join('')}…`;
}

function ghPr(target: Target, args: string[], stdin?: string): Promise<string> {
  return gh(target, ['pr', ...args, `--repo=${target.repository}`], stdin);
}

async function gh({ repository, cwd, deadlineMs = DEADLINE_MS }: Target, args: string[], stdin = ''): Promise<string> {
  if (!existsSync(cwd)) throw new Blocked(`gh cannot run in ${cwd}: it is gone.`, 'Run `constellation doctor`.');

  const child = execa('gh', args, { cwd, env: PLAIN_OUTPUT, input: stdin, reject: false });
  let late = false;
  const deadline = setTimeout(() => {
    late = true;
    child.kill('SIGKILL');
    // execa's own timeout would go on waiting for pipes that the child of a wrapper script holds open.
    for (const pipe of child.stdio) pipe?.destroy();
  }, deadlineMs);
  const result = await child;
  clearTimeout(deadline);
  if (!result.failed) return result.stdout;

  const command = `gh ${args[0]} ${args[1]}`;
  if (result.code === 'ENOENT') {
    throw new Blocked(
      'The GitHub CLI (gh) is not installed, or not on PATH.',
      `Install it from https://cli.github.com, then run \`${loginCommand(repository)}\`.`,
    );
  }
  if (late) throw new Blocked(`${command} gave no answer within ${deadlineMs / 1000} s.`, networkHint(repository));
  if (result.exitCode === EXIT_NOT_LOGGED_IN) throw new Blocked('gh is not logged in.', loginHint(repository));
  // Not execa's message, which quotes the title: untrusted text must not decide how a failure is read.
  const cause = oneLine(result.stderr ?? '') || (result.code ?? result.signal ?? `exit code ${result.exitCode}`);
  throw new Blocked(`${command} failed: ${cause}`, hintFor(cause, repository));
}

function isRefusal(error: unknown, cause: RegExp): boolean {
  return error instanceof Blocked && cause.test(error.message);
}

function parseAnswer<T>(schema: z.ZodType<T>, answer: string): T {
  try {
    return schema.parse(JSON.parse(answer));
  } catch {
    throw unreadableAnswer(answer);
  }
}

function unreadableAnswer(answer: string): Blocked {
  return new Blocked(
    `gh gave an answer that cannot be read: ${oneLine(answer) || 'it was empty'}`,
    'Check that `gh --version` shows the GitHub CLI, 2.23 or later, then try again.',
  );
}

function oneLine(output: string): string {
  const line = stripVTControlCharacters(output)
    .replace(/^Warning: \d+ uncommitted changes?$/m, '')
    .replace(/[\p{Cc}\s]+/gu, ' ');
  return line.trim().slice(0, MAX_CAUSE_LENGTH);
}

function hintFor(cause: string, repository: string): string {
  if (/rate limit|submitted too quickly/i.test(cause)) return "Wait for GitHub's rate limit to reset, then try again.";
  if (/HTTP 401|bad credentials/i.test(cause)) return loginHint(repository);
  if (/HTTP 40[34]|not accessible|resolve to a Repository|permission|collaborator|scope|SAML/i.test(cause)) {
    return accessHint(repository);
  }
  if (/HTTP 5\d\d|connect|dial tcp|timeout|EOF|x509|tls:/.test(cause)) return networkHint(repository);
  if (/no commits between|must be a branch/i.test(cause)) {
    return `Check that ${repository} has the base branch and the task's branch, and that they differ. Then try again.`;
  }
  if (/body is too long/i.test(cause)) return "Shorten the task's description or criteria, then try again.";
  if (/unknown (flag|command|JSON field)/i.test(cause)) return 'Upgrade gh to 2.23 or later, then try again.';
  return `Check \`gh auth status\` and \`gh pr list --repo ${repository}\`, then try again.`;
}

function loginHint(repository: string): string {
  return `Run \`${loginCommand(repository)}\`, or set a valid GH_TOKEN (GH_ENTERPRISE_TOKEN for your own server).`;
}

function accessHint(repository: string): string {
  return `Check the remote's URL, and use an account with write access to ${repository}: \`${loginCommand(repository)}\`.`;
}

function networkHint(repository: string): string {
  return `Check that ${hostOf(repository)} is up and that your network or proxy reaches it, then try again.`;
}

function loginCommand(repository: string): string {
  return `gh auth login --hostname ${hostOf(repository)}`;
}

function hostOf(repository: string): string {
  return repository.slice(0, repository.indexOf('/'));
}
