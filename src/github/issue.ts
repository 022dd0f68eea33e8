import * as z from 'zod';
import { findGitHubRemote } from '../git/remote.ts';
import { InputError } from '../system/errors.ts';
import { gh, isRefusal, parseAnswer } from './gh.ts';

const issueSchema = z.object({ number: z.number(), url: z.string(), title: z.string(), body: z.string() });

export type Issue = z.infer<typeof issueSchema>;

const NO_SUCH_ISSUE = /resolve to an issue|has disabled issues/i;

/** An issue of the repository that the checkout's GitHub remote names. */
export async function readIssue(root: string, number: number): Promise<Issue> {
  const remote = await findGitHubRemote(root);
  if (!remote) {
    throw new InputError(
      `This repository has no GitHub remote to read issue ${number} from.`,
      'Add one with `git remote add origin URL`, or give --title and --desc instead.',
    );
  }
  const { repository } = remote;
  const hint = `\`gh issue list --repo ${repository}\` shows the issues.`;
  const args = ['issue', 'view', String(number), `--repo=${repository}`, '--json=number,url,title,body'];
  const answer = await gh({ repository, cwd: root }, args).catch((error: unknown) => {
    throw isRefusal(error, NO_SUCH_ISSUE) ? new InputError(`${repository} has no issue ${number}.`, hint) : error;
  });
  const issue = parseAnswer(issueSchema, answer);
  // Issues and pull requests share their numbers, and gh shows either.
  if (/\/pull\/\d+$/.test(issue.url)) throw new InputError(`${issue.url} is a pull request, not an issue.`, hint);
  return issue;
}
