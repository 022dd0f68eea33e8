import * as z from 'zod';
import { Blocked } from '../system/errors.ts';
import { rest } from './api.ts';
import { gh, isRefusal, parseAnswer, type Target, unreadableAnswer } from './gh.ts';
import { accessHint } from './hints.ts';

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

interface Existing extends PullRequest {
  base: string;
}

const MAX_TITLE_LENGTH = 256;

const ALREADY_EXISTS = /pull request.* already exists/i;
const NO_DRAFTS = /draft.* not supported/i;
const RETIRED_PROJECTS = /Projects \(classic\)/i;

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

/** Moves a stacked pull request off a task's branch. A base that a person has chosen is left as it is. */
export async function retarget(target: Target, number: number, from: string, to: string): Promise<void> {
  if (from !== to && from.startsWith('constellation/')) await patch(target, number, { base: to });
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

async function findOpen(input: PullRequestInput): Promise<Existing | undefined> {
  // `--head` matches forks' branches too, and they could fill the default page of 30.
  const filter = [`--head=${input.head}`, '--state=open', '--limit=1000'];
  const answer = await ghPr(input, ['list', ...filter, '--json=url,number,isDraft,isCrossRepository,baseRefName']);
  const own = parseAnswer(listedSchema, answer).filter((listed) => !listed.isCrossRepository);
  // One that a person has pointed at another base is still ours.
  const found = own.find((listed) => listed.baseRefName === input.base) ?? own[0];
  return found && { url: found.url, number: found.number, draft: found.isDraft, base: found.baseRefName };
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
async function update(input: PullRequestInput, { base, ...existing }: Existing): Promise<PullRequest> {
  await retarget(input, existing.number, base, input.base);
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
    await patch(input, number, { title, body: input.body });
  }
}

function patch(target: Target, number: number, fields: Record<string, string>): Promise<string> {
  return rest(target, `pulls/${number}`, ['--method=PATCH', '--input=-'], JSON.stringify(fields));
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
