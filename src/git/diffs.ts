import { git, gitEntries, tryGit } from './git.ts';

export interface FileChange {
  path: string;
  /** Where it was before; null for a new file. */
  from: string | null;
  deleted: boolean;
}

export interface AddedLine {
  file: string;
  number: number;
  text: string;
  /** Set in a log of several commits. */
  commit?: string;
}

export interface DiffSize {
  files: number;
  added: number;
  removed: number;
}

// Spelled out, so that the user's diff settings change nothing.
const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--find-renames'];
const PATCH = [...PLAIN, '--unified=0', '--inter-hunk-context=0', '--text', '--src-prefix=a/', '--dst-prefix=b/'];

export async function changedFiles(cwd: string, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const entries = (await gitEntries(cwd, ['diff', ...PLAIN, '--name-status', '-z', from, to, '--'])).reverse();
  const changes: FileChange[] = [];
  for (let status = entries.pop(); status; status = entries.pop()) {
    const first = entries.pop() ?? '';
    const path = status.startsWith('R') ? (entries.pop() ?? '') : first;
    changes.push({ path, from: status === 'A' ? null : first, deleted: status === 'D' });
  }
  return changes;
}

/** For many pairs of commits at once, the paths that differ. None for a pair that this repository lacks. */
export async function pathsBetween(cwd: string, pairs: { from: string; to: string }[]): Promise<string[][]> {
  const commits = pairs.map(({ from, to }) => `${from}\n${to}\n`).join('');
  const found = await git(cwd, ['cat-file', '--batch-check=%(objectname)'], { input: commits });
  const known = new Set(found.split('\n'));
  const asked = pairs.filter(({ from, to }) => known.has(from) && known.has(to));
  if (asked.length === 0) return pairs.map(() => []);
  const input = asked.map(({ from, to }) => `${to} ${from}\n`).join('');
  const entries = await gitEntries(cwd, ['diff-tree', '--stdin', '--always', '-r', '--no-renames', '-z'], { input });
  // Each pair is answered by its second commit, then for each path a line that starts with a colon, and the path.
  const answers: string[][] = [];
  for (let index = 0; index < entries.length; index++) {
    if (entries[index]?.startsWith(':')) answers.at(-1)?.push(entries[++index] ?? '');
    else answers.push([]);
  }
  const paths = new Map(asked.map((pair, index) => [pair, answers[index]]));
  return pairs.map((pair) => paths.get(pair) ?? []);
}

/** Both ends of each change. */
export function touchedPaths(changes: FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, from }) => (from ? [from, path] : [path])))];
}

export async function diffSize(cwd: string, from: string, to: string): Promise<DiffSize> {
  const summary = await git(cwd, ['diff', ...PLAIN, '--shortstat', from, to, '--']);
  const count = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  return { files: count('file'), added: count('insertion'), removed: count('deletion') };
}

/** Files that lost a line or had one rewritten, by the names that they had before. */
export async function filesWithRemovedLines(cwd: string, from: string, to: string): Promise<string[]> {
  const entries = (await gitEntries(cwd, ['diff', ...PLAIN, '--numstat', '-z', from, to, '--'])).reverse();
  const files: string[] = [];
  for (let entry = entries.pop(); entry; entry = entries.pop()) {
    const [, removed, ...path] = entry.split('\t');
    // A rename has no path of its own: the old and the new one follow it.
    const file = path.join('\t') || (entries.splice(-2)[1] ?? '');
    if (Number(removed) > 0) files.push(file);
  }
  return files;
}

export async function addedLines(cwd: string, from: string, to: string): Promise<AddedLine[]> {
  return readPatch(await git(cwd, ['diff', ...PATCH, from, to, '--']));
}

/** What each commit added, even if a later one took it out again. For a merge, what neither parent had. */
export async function addedInHistory(cwd: string, from: string, to: string): Promise<AddedLine[]> {
  const format = '--format=commit %H';
  return readPatch(
    await git(cwd, ['log', '--patch', '--cc', '--no-show-signature', ...PATCH, format, `${from}..${to}`, '--']),
  );
}

export async function commitMessages(cwd: string, from: string, to: string): Promise<AddedLine[]> {
  const entries = await gitEntries(cwd, ['log', '--no-show-signature', '--format=%H %B', '-z', `${from}..${to}`, '--']);
  return entries.map((entry) => ({
    file: 'its message',
    number: 1,
    text: entry.slice(to.length),
    commit: entry.slice(0, to.length),
  }));
}

export async function filesAddedInHistory(cwd: string, from: string, to: string): Promise<string[]> {
  const args = [
    'log',
    '--cc',
    '--no-show-signature',
    '--no-renames',
    '--diff-filter=A',
    '--name-only',
    '--format=',
    '-z',
  ];
  return [...new Set(await gitEntries(cwd, [...args, `${from}..${to}`, '--']))].filter(Boolean);
}

export function listFiles(cwd: string, commit: string): Promise<string[]> {
  return gitEntries(cwd, ['ls-tree', '-r', '--name-only', '--full-tree', '-z', commit]);
}

export async function readFileAt(cwd: string, commit: string, path: string): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(cwd, ['cat-file', 'blob', `${commit}:${path}`]);
  return exitCode === 0 ? `${stdout}\n` : null;
}

function readPatch(patch: string): AddedLine[] {
  const lines: AddedLine[] = [];
  let [file, marks, number] = ['', '', 0];
  let commit: string | undefined;
  for (const line of patch.split('\n')) {
    const hunk = /^@(@+) [^+]*\+(\d+)/.exec(line);
    if (line.startsWith('commit ')) commit = line.slice('commit '.length);
    else if (line.startsWith('diff --')) marks = '';
    else if (hunk) [marks, number] = ['+'.repeat(hunk[1]?.length ?? 1), Number(hunk[2])];
    else if (!marks && line.startsWith('+++ ')) file = unquote(line.slice(4).replace(/\t$/, '')).slice(2);
    else if (marks && line.startsWith(marks))
      lines.push({ file, number: number++, text: line.slice(marks.length), commit });
    // In a merge, a line that one parent had already.
    else if (marks && /^[ +]+$/.test(line.slice(0, marks.length))) number++;
  }
  return lines;
}

/** Git quotes a path that holds a quote, a backslash or a control character. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
  return path
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}
