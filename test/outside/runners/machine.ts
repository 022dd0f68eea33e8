import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { tempFolder, write } from '../../support/project.ts';

const AGENTS = fileURLToPath(new URL('../../../.tools/agents', import.meta.url));
const PROGRAMS = ['git', 'sh', 'bash', 'env', 'cat', 'tail', 'touch', 'mkdir', 'grep', 'uname', 'ps', 'pgrep'];

/**
 * The whole environment of a user who has just this CLI: a new home, and a PATH on which no other agent can be found.
 * Nothing is inherited, so no real login or key can be used.
 */
export function makeMachine(cli, url, { installed = true, loggedIn = true } = {}) {
  const program = join(AGENTS, cli.name, 'bin', cli.name);
  if (!existsSync(program)) throw new Error(`${cli.name} is missing. Run .ci/install-agents.`);
  // Codex does not set up its helpers in a home under the temporary folder.
  const home = mkdtempSync(join(AGENTS, 'home-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const bin = join(home, 'bin');
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  if (installed) symlinkSync(program, join(bin, cli.name));
  for (const name of PROGRAMS) {
    const found = process.env.PATH.split(delimiter)
      .map((folder) => join(folder, name))
      .find(existsSync);
    if (found) symlinkSync(found, join(bin, name));
  }
  const login = loggedIn ? cli.loggedIn(url) : {};
  write(home, { ...cli.quiet.files, ...login.files });
  return {
    HOME: home,
    PATH: bin,
    SHELL: join(bin, 'bash'),
    TMPDIR: tempFolder(),
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
    npm_config_registry: url,
    ...cli.quiet.env,
    ...login.env,
  };
}
