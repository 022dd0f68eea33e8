import * as z from 'zod';
import { Blocked } from '../system/errors.ts';
import { pullRequestPages, rest } from './api.ts';
import { isRefusal, parseAnswer, type Target, unreadableAnswer } from './gh.ts';

export interface Address extends Target {
  number: number;
}

export interface ReviewComment {
  id: string;
  author: string;
  /** The file and line, unless it is about the whole change. */
  where?: string;
  text: string;
}

/** A pull request as GitHub has it now. */
export interface Review {
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  base: string;
  /** GitHub closed it, because the branch that it targets was deleted. */
  lostItsBase: boolean;
  merged?: { head: string; commit?: string };
  /** Unresolved, and from anybody at all: see `fromWriters`. */
  comments: ReviewComment[];
}

// gh follows the first `pageInfo` that it finds, so only the threads have one.
const QUERY = `query FollowedPullRequest($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      state headRefOid baseRefName baseRef { name } mergeCommit { oid }
      timelineItems(last: 1, itemTypes: [BASE_REF_DELETED_EVENT]) { nodes { __typename } }
      reviewThreads(first: 50, after: $endCursor) {
        pageInfo { hasNextPage endCursor }
        nodes {
          isResolved path line originalLine
          comments(last: 100) { nodes { id state body isMinimized author { __typename login } } }
        }
      }
      latestOpinionatedReviews(first: 100) { nodes { id state body author { __typename login } } }
    }
  }
}`;

const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const nodes = <Node>(node: z.ZodType<Node>): z.ZodType<Node[]> =>
  z.object({ nodes: z.array(node.nullable()) }).transform((list) => list.nodes.filter((entry) => entry !== null));
const commentSchema = z.object({
  id: z.string(),
  state: z.string(),
  body: z.string(),
  isMinimized: z.boolean().optional(),
  author: z.object({ __typename: z.string(), login: z.string() }).nullable(),
});
const pageSchema = z.object({
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  headRefOid: commitId,
  baseRefName: z.string(),
  baseRef: z.object({}).nullable(),
  mergeCommit: z.object({ oid: commitId }).nullable(),
  timelineItems: nodes(z.object({})),
  reviewThreads: nodes(
    z.object({
      isResolved: z.boolean(),
      path: z.string(),
      line: z.number().nullable(),
      originalLine: z.number().nullable(),
      comments: nodes(commentSchema),
    }),
  ),
  latestOpinionatedReviews: nodes(commentSchema).nullable(),
});
const permissionSchema = z.object({ permission: z.string() });

/** From the URL and not the remote, which may have been pointed at a repository whose numbers mean something else. */
export function addressOf(url: string, cwd: string): Address {
  const [, repository, number] = /^https?:\/\/([^/]+\/[^/]+\/[^/]+)\/pull\/(\d+)$/.exec(url) ?? [];
  if (!repository) throw new Blocked(`${url} is not a pull request's URL.`, 'Correct "pr.url" in board.json.');
  return { repository, cwd, number: Number(number) };
}

export async function readReview(address: Address): Promise<Review> {
  const pages = await pullRequestPages(address, address.number, QUERY, pageSchema);
  const [page] = pages;
  if (!page) throw unreadableAnswer('');
  const { state } = page;
  const requests = (page.latestOpinionatedReviews ?? []).filter((review) => review.state === 'CHANGES_REQUESTED');
  const threads = pages.flatMap(({ reviewThreads }) => reviewThreads).filter(({ isResolved }) => !isResolved);
  return {
    state,
    base: page.baseRefName,
    lostItsBase: state === 'CLOSED' && !page.baseRef && page.timelineItems.length > 0,
    merged: state === 'MERGED' ? { head: page.headRefOid, commit: page.mergeCommit?.oid } : undefined,
    comments: [
      ...postedByPeople(requests),
      ...threads.flatMap(({ path, line, originalLine, comments }) =>
        postedByPeople(comments, [path, line ?? originalLine].filter(Boolean).join(':')),
      ),
    ],
  };
}

/** A comment's `authorAssociation` would not do: a member or collaborator may have no more than read access. */
export async function fromWriters(target: Target, comments: ReviewComment[]): Promise<ReviewComment[]> {
  const writers = new Set<string>();
  for (const login of new Set(comments.map(({ author }) => author))) {
    if (await mayWrite(target, login)) writers.add(login);
  }
  return comments.filter(({ author }) => writers.has(author));
}

/** Leaves out drafts, which only their author can see, hidden comments, bots and deleted accounts. */
function postedByPeople(comments: z.infer<typeof commentSchema>[], where?: string): ReviewComment[] {
  return comments.flatMap(({ id, state, body, isMinimized, author }) =>
    author?.__typename === 'User' && state !== 'PENDING' && !isMinimized && body.trim()
      ? { id, author: author.login, where, text: body }
      : [],
  );
}

export async function mayWrite(target: Target, login: string): Promise<boolean> {
  try {
    const answer = await rest(target, `collaborators/${encodeURIComponent(login)}/permission`);
    // GitHub gives the role "maintain" as write, and "triage" as read.
    return ['admin', 'write'].includes(parseAnswer(permissionSchema, answer).permission);
  } catch (error) {
    if (isRefusal(error, /HTTP 404/)) return false;
    throw error;
  }
}
