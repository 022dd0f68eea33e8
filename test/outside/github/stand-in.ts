import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Reactions } from './stand-in-reactions.ts';

export interface StoredPullRequest {
  number: number;
  url: string;
  base: string;
  head: string;
  title: string;
  body: string;
  draft: boolean;
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  /** Another owner than the repository's means a fork. */
  headOwner: string;
  mergeCommit?: string;
  /** The branch that it targets was deleted while it was open. */
  baseDeleted?: boolean;
}

export interface StoredIssue {
  number: number;
  url: string;
  title: string;
  body: string;
}

/** An HTTP status, a GraphQL error, no answer at all, or a dropped connection once the change is made. */
export type Failure = { status: number; message: string } | { error: string } | 'hang' | 'lose-answer';

// biome-ignore lint/suspicious/noExplicitAny: each GraphQL operation has variables of its own shape
type Variables = Record<string, any>;

const HOST = 'github.localhost';
const OWNER = 'acme';
const NAME = 'app';
const TOKEN = 'dummy';
const TOOLS = fileURLToPath(new URL('../../../.tools/bin', import.meta.url));
const NO_DRAFTS = 'Draft pull requests are not supported in this repository.';

/** A stand-in for GitHub on loopback, with one repository. gh must run asynchronously, or nobody answers it. */
export async function startStandIn(): Promise<StandIn> {
  if (!existsSync(join(TOOLS, 'gh'))) throw new Error('gh is missing from .tools/bin. Run .ci/install-gh.');
  return new StandIn().listen();
}

class Refusal extends Error {}

export class StandIn {
  readonly repository = `${HOST}/${OWNER}/${NAME}`;
  readonly remoteUrl = `http://${this.repository}.git`;
  /** Lay this over the environment of whatever runs gh. */
  readonly env: Record<string, string> = {};
  /** Live: change one to play a person who closes, merges or edits it. */
  readonly pullRequests: StoredPullRequest[] = [];
  readonly issues: StoredIssue[] = [];
  /** The name of each API call so far. A REST read goes by the end of its path, as in `GET check-runs`. */
  readonly operations: string[] = [];
  /** What was asked of any other host. It is refused, never passed on. */
  readonly strayRequests: string[] = [];
  readonly settings = { drafts: true, archived: false, permission: 'WRITE' as string | null };

  readonly #folder = mkdtempSync(join(tmpdir(), 'github-stand-in-'));
  /** Where pushes land. */
  readonly bare = join(this.#folder, 'remote.git');
  /** Review comments, CI checks, and who may write. */
  readonly reactions = new Reactions(this.bare);
  readonly #failures: { operation: string | undefined; failure: Failure }[] = [];
  readonly #interludes = new Map<string, () => void>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => send(response, 500, { message: `Stand-in: ${error}` }));
  });

  async listen(): Promise<this> {
    execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', this.bare]);
    this.#server.on('connect', (request, socket) => {
      this.strayRequests.push(`CONNECT ${request.url}`);
      socket.destroy();
    });
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    Object.assign(this.env, isolatedEnv((this.#server.address() as AddressInfo).port, this.#folder));
    return this;
  }

  /** Gives a checkout an `origin` that looks like GitHub's and leads to `bare`. Pushes nothing. */
  addOrigin(checkout: string): void {
    execFileSync('git', ['remote', 'add', 'origin', this.remoteUrl], { cwd: checkout });
    execFileSync('git', ['config', `url.${this.bare}.insteadOf`, this.remoteUrl], { cwd: checkout });
  }

  addIssue(fields: Partial<StoredIssue> = {}): StoredIssue {
    const number = fields.number ?? this.#freeNumber();
    const issue = { number, url: `http://${this.repository}/issues/${number}`, title: 'An issue', body: '', ...fields };
    this.issues.push(issue);
    return issue;
  }

  addPullRequest(fields: Partial<StoredPullRequest> & { head: string }): StoredPullRequest {
    const number = this.#freeNumber();
    const url = `http://${this.repository}/pull/${number}`;
    const defaults = {
      base: 'main',
      title: 'Earlier',
      body: '',
      draft: false,
      state: 'OPEN',
      headOwner: OWNER,
    } as const;
    const pullRequest = { number, url, ...defaults, ...fields };
    this.pullRequests.push(pullRequest);
    return pullRequest;
  }

  /** Fails the next call of `operation`, such as `PullRequestCreate`, or else the next call of any kind. */
  failNext(failure: Failure, operation?: string): void {
    this.#failures.push({ operation, failure });
  }

  /** Acts just before the next call of `operation` is answered, to stage a race. */
  beforeNext(operation: string, interlude: () => void): void {
    this.#interludes.set(operation, interlude);
  }

  async close(): Promise<void> {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.host !== `api.${HOST}`) {
      this.strayRequests.push(`${request.method} ${request.url}`);
      return send(response, 502, { message: 'The stand-in passes nothing on' });
    }
    if (request.headers.authorization?.split(' ')[1] !== TOKEN) {
      return send(response, 401, { message: 'Bad credentials' });
    }
    const isGet = request.method === 'GET';
    const payload = (isGet ? {} : await json(request)) as Variables;
    const url = new URL(request.url ?? '', `http://api.${HOST}`);
    const restNumber = request.url?.match(`/repos/${OWNER}/${NAME}/pulls/(\\d+)$`)?.[1];
    const isRestUpdate = restNumber && request.method === 'PATCH';
    const restOperation = isGet ? `GET ${url.pathname.split('/').at(-1)}` : isRestUpdate && 'RestUpdate';
    const operation = restOperation || payload.query.match(/(?:query|mutation) (\w+)/)[1];
    this.operations.push(operation);
    this.#interludes.get(operation)?.();
    this.#interludes.delete(operation);

    const failure = this.#takeFailure(operation);
    if (failure === 'hang') return;
    if (typeof failure === 'object' && 'status' in failure) return send(response, failure.status, failure);
    if (isGet) return this.reactions.serve(url, `/repos/${OWNER}/${NAME}/`, response);
    try {
      if (typeof failure === 'object') throw new Refusal(failure.error);
      const data = isRestUpdate
        ? this.#edit(this.#find(restNumber), payload)
        : { data: this.#answer(operation, payload.variables ?? {}) };
      if (failure === 'lose-answer') response.destroy();
      else send(response, 200, data);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isRestUpdate) send(response, 422, { message: error.message });
      else send(response, 200, { errors: [{ message: error.message }] });
    }
  }

  #takeFailure(operation: string): Failure | undefined {
    const index = this.#failures.findIndex((planned) => (planned.operation ?? operation) === operation);
    return index < 0 ? undefined : this.#failures.splice(index, 1)[0]?.failure;
  }

  #answer(operation: string, variables: Variables): object {
    const { owner = OWNER, name = variables.repo ?? NAME, input } = variables;
    if (owner !== OWNER || name !== NAME) {
      throw new Refusal(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
    }
    switch (operation) {
      case 'RepositoryInfo':
        return { repository: this.#describeRepository() };
      case 'IssueByNumber':
        return { repository: { hasIssuesEnabled: true, issue: this.#issueOrPullRequest(variables.number) } };
      case 'PullRequestList':
        return this.#page(variables.headBranch, variables.state, variables.limit, variables.endCursor);
      case 'PullRequestForBranch':
        return this.#page(variables.headRefName, variables.states, 30);
      case 'PullRequestByNumber':
        return { repository: { pullRequest: toNode(this.#find(variables.pr_number)) } };
      case 'FollowedPullRequest':
        return {
          repository: { pullRequest: this.reactions.describe(this.#find(variables.number), variables.endCursor) },
        };
      case 'PullRequestCreate':
        return { createPullRequest: { pullRequest: toNode(this.#create(input)) } };
      case 'PullRequestUpdate':
        this.#edit(this.#find(input.pullRequestId), input);
        return {};
      case 'PullRequestReadyForReview':
        this.#find(input.pullRequestId).draft = false;
        return {};
      case 'ConvertPullRequestToDraft':
        if (!this.settings.drafts) throw new Refusal(NO_DRAFTS);
        this.#find(input.pullRequestId).draft = true;
        return {};
      default:
        // gh probes for features, and takes an empty answer as their absence. A change must never vanish so.
        if (input) throw new Refusal(`The stand-in does not know ${operation}`);
        return {};
    }
  }

  #describeRepository(): object {
    return {
      id: 'repository',
      name: NAME,
      owner: { login: OWNER },
      defaultBranchRef: { name: 'main' },
      viewerPermission: this.settings.permission,
      isArchived: this.settings.archived,
    };
  }

  #page(head: string | undefined, states: string[] | null, size: number, cursor = '0'): object {
    const matching = this.pullRequests
      .filter((stored) => (!head || stored.head === head) && (!states || states.includes(stored.state)))
      .reverse();
    const end = Number(cursor) + size;
    const pullRequests = {
      totalCount: matching.length,
      nodes: matching.slice(Number(cursor), end).map(toNode),
      pageInfo: { hasNextPage: end < matching.length, endCursor: String(end) },
    };
    return { repository: { pullRequests, defaultBranchRef: { name: 'main' } } };
  }

  /** Issues and pull requests share their numbers. */
  #freeNumber(): number {
    let number = 1;
    while ([...this.issues, ...this.pullRequests].some((stored) => stored.number === number)) number++;
    return number;
  }

  #issueOrPullRequest(number: number): object {
    const found = [...this.issues, ...this.pullRequests].find((stored) => stored.number === number);
    if (!found) throw new Refusal(`Could not resolve to an issue or pull request with the number of ${number}.`);
    const { url, title, body } = found;
    return { __typename: 'head' in found ? 'PullRequest' : 'Issue', number, url, title, body };
  }

  #find(number: number | string): StoredPullRequest {
    const found = this.pullRequests.find((stored) => stored.number === Number(number));
    if (!found) throw new Refusal(`Could not resolve to a PullRequest with the number of ${number}.`);
    return found;
  }

  #create({ baseRefName: base, headRefName: head, title, body = '', draft = false }: Variables): StoredPullRequest {
    checkText(title, body);
    if (draft && !this.settings.drafts) throw new Refusal(NO_DRAFTS);
    const rivals = this.pullRequests.filter((stored) => stored.state === 'OPEN' && stored.headOwner === OWNER);
    if (rivals.some((stored) => stored.head === head && stored.base === base)) {
      throw new Refusal(`A pull request already exists for ${OWNER}:${head}.`);
    }
    const range = `refs/heads/${base}..refs/heads/${head}`;
    const ahead = spawnSync('git', ['--git-dir', this.bare, 'rev-list', '-1', range, '--'], { encoding: 'utf8' });
    if (!ahead.stdout) throw new Refusal(`No commits between ${base} and ${head}`);
    return this.addPullRequest({ base, head, title, body, draft });
  }

  #edit(stored: StoredPullRequest, changes: Variables): StoredPullRequest {
    const { title = stored.title, body = stored.body, base = changes.baseRefName ?? stored.base } = changes;
    checkText(title, body);
    return Object.assign(stored, { title, body, base });
  }
}

function checkText(title: string, body: string): void {
  if (!title.trim()) throw new Refusal("Title can't be blank");
  if ([...title].length > 256) throw new Refusal('Title is too long (maximum is 256 characters)');
  if ([...body].length > 65_536) throw new Refusal('Body is too long (maximum is 65536 characters)');
}

function toNode({ base, head, draft, headOwner, ...sameNames }: StoredPullRequest): object {
  return {
    ...sameNames,
    id: String(sameNames.number),
    baseRefName: base,
    headRefName: head,
    isDraft: draft,
    isCrossRepository: headOwner !== OWNER,
    headRepositoryOwner: { login: headOwner },
  };
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** gh speaks plain HTTP to github.localhost. Being the proxy for every host keeps all else from leaving the machine. */
function isolatedEnv(port: number, folder: string): Record<string, string> {
  const proxy = `http://127.0.0.1:${port}`;
  return {
    PATH: `${TOOLS}${delimiter}${process.env.PATH}`,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: '',
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: '',
    GH_HOST: HOST,
    GH_REPO: '',
    GH_TOKEN: TOKEN,
    GITHUB_TOKEN: '',
    GH_ENTERPRISE_TOKEN: '',
    GITHUB_ENTERPRISE_TOKEN: '',
    GH_CONFIG_DIR: join(folder, 'config'),
    XDG_CACHE_HOME: join(folder, 'cache'),
    XDG_DATA_HOME: join(folder, 'data'),
    XDG_STATE_HOME: join(folder, 'state'),
    GH_TELEMETRY: '0',
    DO_NOT_TRACK: '1',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_NO_EXTENSION_UPDATE_NOTIFIER: '1',
  };
}
