import { type AddedLine, addedInHistory, commitMessages, filesAddedInHistory } from '../git/diffs.ts';
import { pathMatcher } from '../git/status.ts';
import { findSecrets } from '../secrets/redact.ts';
import { hash } from '../system/hash.ts';

export interface Leak {
  /** Stays the same while the same secret is in the same file, so that a person need accept it only once. */
  key: string;
  description: string;
}

/** Looks through every commit, since a push publishes those that a later one has cleaned up too. */
export async function scanBranch(
  root: string,
  base: string,
  head: string,
  copy: string[],
  known: string[],
): Promise<Leak[]> {
  const [added, messages, files] = await Promise.all([
    addedInHistory(root, base, head),
    commitMessages(root, base, head),
    copy.length > 0 ? filesAddedInHistory(root, base, head) : [],
  ]);
  const copied = files
    .filter(pathMatcher(copy))
    .map((file) => ({ key: hash(file), description: `the copied file ${file}` }));
  const leaks = [...copied, ...(await scanLines([...added, ...messages], known))];
  return [...new Map(leaks.map((leak) => [leak.key, leak])).values()];
}

async function scanLines(lines: AddedLine[], known: string[]): Promise<Leak[]> {
  const text = lines.map((line) => line.text).join('\n');
  const secrets = (await findSecrets(text, known)).sort((a, b) => a.start - b.start);
  let [index, offset] = [0, 0];
  return secrets.map(({ start, end, kind }) => {
    for (; offset + (lines[index]?.text.length ?? start) < start; index++)
      offset += (lines[index]?.text.length ?? 0) + 1;
    const { file, number, commit } = lines[index] ?? {};
    return {
      key: hash([file, text.slice(start, end)]),
      description: `${kind} in ${file}:${number} of commit ${commit?.slice(0, 7)}`,
    };
  });
}
