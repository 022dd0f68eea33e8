import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

interface Remote {
  host: string;
  path: string;
  overSsh: boolean;
}

const URL_FORM = /^(https?|git|ssh|git\+ssh|ssh\+git):\/\/(?:[^/?#\\]*@)?([\w.-]+)(?::\d*)?\/(.*)$/i;
const SCP_FORM = /^(?:[^/:]*@)?([\w.-]+):(?!\/\/)(.*)$/;
const OWNER_AND_NAME = /^\/*(\w[\w-]*)\/(?!\.{1,2}\/*$|\.git\/*$)([\w.-]+?)(?:\.git)?\/*$/;
const SSH_ALIAS_SUFFIX = /(\.[a-z]+)[-_][\w-]+$/;

/** `HOST/OWNER/NAME`, as `gh --repo` takes it, or null where the remote is not on GitHub. */
export function githubRepository(remoteUrl: string, env: NodeJS.ProcessEnv): string | null {
  const remote = parseRemote(remoteUrl.trim());
  const names = remote?.path.match(OWNER_AND_NAME);
  if (!remote || !names) return null;

  // People with two accounts name a second key's host `github.com-work` in their ssh config.
  const unaliased = remote.overSsh ? remote.host.replace(SSH_ALIAS_SUFFIX, '$1') : remote.host;
  const host = githubHost(remote.host, env) ?? githubHost(unaliased, env);
  return host ? `${host}/${names[1]}/${names[2]}` : null;
}

function parseRemote(url: string): Remote | null {
  const [, scheme, urlHost, urlPath = ''] = url.match(URL_FORM) ?? [];
  if (urlHost) return { host: urlHost.toLowerCase(), path: urlPath, overSsh: /ssh/i.test(scheme ?? '') };

  const [, scpHost, scpPath = ''] = url.match(SCP_FORM) ?? [];
  return scpHost ? { host: scpHost.toLowerCase(), path: scpPath, overSsh: true } : null;
}

function githubHost(host: string, env: NodeJS.ProcessEnv): string | undefined {
  if (/^(ssh\.|www\.)?github\.com$/.test(host)) return 'github.com';
  if (host === 'github.localhost' || host.endsWith('.ghe.com')) return host;

  // A remote's port may be ssh's, so the API's port can only come from gh's own name for the host.
  return [env.GH_HOST ?? '', ...loggedInHosts(env)]
    .map((known) => known.toLowerCase())
    .find((known) => known.replace(/:\d+$/, '') === host);
}

/** Takes the top-level keys alone: the values hold tokens, which we have no use for. */
function loggedInHosts(env: NodeJS.ProcessEnv): string[] {
  try {
    const text = readFileSync(join(ghConfigFolder(env), 'hosts.yml'), 'utf8');
    return text.match(/(?<=^["']?)[\w.-]+(?::\d+)?(?=["']?:(?:\s|$))/gm) ?? [];
  } catch {
    return [];
  }
}

function ghConfigFolder(env: NodeJS.ProcessEnv): string {
  if (env.GH_CONFIG_DIR) return env.GH_CONFIG_DIR;
  if (env.XDG_CONFIG_HOME) return join(env.XDG_CONFIG_HOME, 'gh');
  if (process.platform === 'win32' && env.AppData) return join(env.AppData, 'GitHub CLI');
  return join(env.HOME || homedir(), '.config', 'gh');
}
