import { delimiter, isAbsolute, join, relative } from 'node:path';
import { withoutLinks } from '../system/files.ts';
import { runShell } from '../system/shell.ts';

const RUNS_PYTHON = /\b(python|pytest)/;
const HAS_OWN_ENVIRONMENT = /\.venv\/bin\//;
const PRINT_PATH = `python3 -c 'import os, sys; print(os.pathsep.join(sys.path))'`;

/**
 * PYTHONPATH, or an editable install in a shared environment, may lead Python to the user's checkout, `root`. The same
 * places in the board's checkout, `folder`, then go first, or every commit would be measured with the user's code.
 */
export async function ownPythonPath(root: string, folder: string, line: string): Promise<Record<string, string>> {
  const inherited = process.env.PYTHONPATH?.split(delimiter) ?? [];
  const isShared = RUNS_PYTHON.test(line) && !HAS_OWN_ENVIRONMENT.test(line);
  const searched = isShared ? (await runShell(PRINT_PATH, folder, 30)).output.split(delimiter) : [];
  const counterpart = (entry: string): string | undefined => {
    if (!isAbsolute(entry) || /[/\\](site-packages|lib[/\\]python[\d.]+)/.test(entry)) return undefined;
    const path = relative(root, withoutLinks(entry));
    return path.startsWith('..') ? undefined : join(folder, path);
  };
  const own = [...inherited, ...searched].flatMap((entry) => counterpart(entry) ?? []);
  if (own.length === 0) return {};
  return { PYTHONPATH: [...new Set([...own, ...inherited.filter((entry) => !counterpart(entry))])].join(delimiter) };
}
