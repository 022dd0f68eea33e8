import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file that ships with the package, whether we run from the source or from the build. */
export function packageFile(...path: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...path);
}

/** The program and arguments that start this very installation again, from any folder. */
export function selfCommand(): [string, ...string[]] {
  const script = realpathSync(process.argv[1] ?? '');
  const loader = process.execArgv.find((argument) => /^file:.*\/tsx\//.test(argument));
  return [process.execPath, ...(script.endsWith('.ts') ? ['--import', loader ?? 'tsx'] : []), script];
}

/** As `selfCommand`, but just `constellation` where the caller's shell finds us by that name. */
export function shortSelfCommand(): string[] {
  const command = selfCommand();
  // npx and npm scripts add node_modules folders to our PATH that the caller's lacks.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => basename(dirname(folder)) !== 'node_modules');
  const found = folders.map((folder) => join(folder, 'constellation')).find(existsSync);
  return found && realpathSync(found) === command.at(-1) ? ['constellation'] : command;
}
