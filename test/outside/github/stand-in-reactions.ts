import { spawnSync } from 'node:child_process';
import type { ServerResponse } from 'node:http';
import type { StoredPullRequest } from './stand-in.ts';

export interface StoredComment {
  login: string;
  body: string;
  isBot?: boolean;
  isMinimized?: boolean;
  /** PENDING for a draft; for a review's own text, its verdict. */
  state?: string;
}

export interface StoredThread {
  pullRequest: number;
  comments: StoredComment[];
  isResolved?: boolean;
}

export interface StoredCheck {
  commit: string;
  name: string;
  conclusion: string | null;
  summary?: string;
  annotation?: string;
  log?: string;
}

/** Small, so that a handful of entries takes several pages. */
const PAGE = 2;

/** The part of the stand-in that plays reviewers and CI. All its lists are live. */
export class Reactions {
  readonly threads: StoredThread[] = [];
  readonly reviews: (StoredComment & { pullRequest: number })[] = [];
  readonly checks: StoredCheck[] = [];
  readonly statuses: { commit: string; context: string; state: string; description: string }[] = [];
  /** By login. Anybody else is not found. */
  readonly permissions: Record<string, 'admin' | 'write' | 'read' | 'none'> = {};
  readonly #bare: string;

  constructor(bare: string) {
    this.#bare = bare;
  }

  /** The pull request as GraphQL has it, with one page of its threads. */
  describe(stored: StoredPullRequest, cursor = '0'): object {
    const isOwn = ({ pullRequest }: { pullRequest: number }) => pullRequest === stored.number;
    const threads = this.threads.filter(isOwn).map(({ isResolved = false, comments }, thread) => ({
      isResolved,
      path: 'src/double.js',
      line: null,
      originalLine: 2,
      comments: { nodes: comments.map((comment, index) => toNode(comment, `PRRC_${thread}_${index}`)) },
    }));
    const end = Number(cursor) + PAGE;
    return {
      state: stored.state,
      headRefOid: this.#tip(`refs/pull/${stored.number}/head`) || this.#tip(stored.head),
      baseRefName: stored.base,
      baseRef: this.#tip(stored.base) ? { name: stored.base } : null,
      mergeCommit: stored.mergeCommit ? { oid: stored.mergeCommit } : null,
      timelineItems: { nodes: stored.baseDeleted ? [{ __typename: 'BaseRefDeletedEvent' }] : [] },
      reviewThreads: {
        pageInfo: { hasNextPage: end < threads.length, endCursor: String(end) },
        nodes: threads.slice(Number(cursor), end),
      },
      latestOpinionatedReviews: {
        nodes: this.reviews.filter(isOwn).map((review, index) => toNode(review, `PRR_${index}`)),
      },
    };
  }

  /** Answers a read of the REST API, whose paths begin with `prefix`. */
  serve(url: URL, prefix: string, response: ServerResponse): void {
    const [, route = '', key = '', leaf] = /^(.+)\/([^/]+)\/([^/]+)$/.exec(url.pathname.replace(prefix, '')) ?? [];
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    const paged = (entries: object[]) => {
      const page = Number(url.searchParams.get('page') ?? 1);
      if (page * PAGE < entries.length) headers.link = `<${url.origin}${url.pathname}?page=${page + 1}>; rel="next"`;
      return entries.slice((page - 1) * PAGE, page * PAGE);
    };
    const check = this.checks[Number(key)];
    const answers: Record<string, () => unknown> = {
      'collaborators permission': () => this.permissions[key] && { permission: this.permissions[key] },
      'commits status': () => ({ statuses: paged(this.statuses.filter(({ commit }) => commit === key)) }),
      'commits check-runs': () => ({ check_runs: paged(this.#runsOf(key)) }),
      'check-runs annotations': () => [
        { path: 'src/double.js', start_line: 1, annotation_level: 'failure', message: check?.annotation },
      ],
      'actions/jobs logs': () => check?.log,
    };
    const answer = answers[`${route} ${leaf}`]?.();
    if (!answer) response.writeHead(404, headers).end('{"message": "Not Found"}');
    else if (typeof answer === 'string') response.writeHead(200, { 'content-type': 'text/plain' }).end(answer);
    else response.writeHead(200, headers).end(JSON.stringify(answer));
  }

  #runsOf(head: string): object[] {
    return this.checks.flatMap(({ commit, name, conclusion, summary = null, annotation }, id) => {
      const output = { title: null, summary, text: null, annotations_count: annotation ? 1 : 0 };
      return commit === head ? { id, name, conclusion, html_url: null, app: { slug: 'github-actions' }, output } : [];
    });
  }

  #tip(name: string): string {
    const args = ['--git-dir', this.#bare, 'rev-parse', '--verify', '--quiet', name];
    return spawnSync('git', args, { encoding: 'utf8' }).stdout.trim();
  }
}

function toNode({ login, body, isBot, isMinimized = false, state = 'SUBMITTED' }: StoredComment, id: string): object {
  return { id, state, body, isMinimized, author: { __typename: isBot ? 'Bot' : 'User', login } };
}
