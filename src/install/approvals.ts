import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Harness } from '../messages/harness.ts';
import { codexHome } from '../runners/codex.ts';
import { isInside } from '../store/locate.ts';
import { readIfPresent } from '../system/files.ts';
import { codexFingerprints } from './codex-hooks.ts';
import { SettingsDocument } from './editing/document.ts';
import type { Draft } from './editing/draft.ts';
import { isTable, type Path } from './editing/format.ts';
import { TARGET_NAMES, type Target } from './targets.ts';

// A harness keeps what its user has approved in their own settings. These are read, and never written.

interface Approval {
  harness: Harness;
  targets: readonly Target[];
  step: string;
  isGiven(root: string, draft: Draft): boolean;
}

const APPROVALS: Approval[] = [
  {
    harness: 'claude',
    targets: TARGET_NAMES,
    step: 'Start Claude Code here and trust the folder.',
    isGiven: (root) => claudeState(root, 'hasTrustDialogAccepted') === true,
  },
  {
    harness: 'claude',
    targets: ['mcp'],
    step: 'Accept the server "constellation" when Claude Code asks.',
    isGiven: (root) =>
      [claudeState(root), setting(join(root, '.claude', 'settings.local.json')), setting(claudeSettings())].some(
        (found) =>
          isTable(found) &&
          (found.enableAllProjectMcpServers || [found.enabledMcpjsonServers].flat().includes('constellation')),
      ),
  },
  {
    harness: 'codex',
    targets: TARGET_NAMES,
    step: 'Start Codex here and trust the project.',
    isGiven: (root) => codexSetting('projects', root, 'trust_level') === 'trusted',
  },
  {
    harness: 'codex',
    targets: ['hooks'],
    step: 'Approve the three hooks under /hooks in Codex, which skips them silently until then, and again after they change.',
    isGiven: (_, draft) =>
      codexFingerprints(draft).every(([place, hash]) => codexSetting('hooks', 'state', place, 'trusted_hash') === hash),
  },
  {
    harness: 'gemini',
    targets: TARGET_NAMES,
    step: 'Start Gemini CLI here and trust the folder.',
    isGiven: isTrustedByGemini,
  },
  {
    harness: 'cursor',
    targets: ['mcp'],
    step: 'Turn on the server "constellation" in Cursor\'s MCP settings. Whether you have cannot be seen from here.',
    isGiven: () => false,
  },
];

/** What the user has yet to do before the harness acts on these targets. */
export function missingApprovals(draft: Draft, harness: Harness, targets: Target[]): string[] {
  return APPROVALS.filter((approval) => approval.harness === harness)
    .filter(
      (approval) =>
        approval.targets.some((target) => targets.includes(target)) && !approval.isGiven(draft.place.root, draft),
    )
    .map(({ step }) => step);
}

function claudeState(root: string, ...path: Path): unknown {
  return setting(join(process.env.CLAUDE_CONFIG_DIR ?? homedir(), '.claude.json'), 'projects', root, ...path);
}

function claudeSettings(): string {
  return join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json');
}

function codexSetting(...path: Path): unknown {
  return setting(join(codexHome(), 'config.toml'), ...path);
}

function isTrustedByGemini(root: string): boolean {
  const { GEMINI_CLI_HOME = homedir(), GEMINI_CLI_TRUST_WORKSPACE } = process.env;
  const folder = join(GEMINI_CLI_HOME, '.gemini');
  if (setting(join(folder, 'settings.json'), 'security', 'folderTrust', 'enabled') === false) return true;
  const rules = Object.entries(setting(join(folder, 'trustedFolders.json')) ?? {});
  const [, level] =
    rules
      .filter(([path, rule]) => isInside(rule === 'TRUST_PARENT' ? dirname(path) : path, root))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return GEMINI_CLI_TRUST_WORKSPACE === 'true' || String(level).startsWith('TRUST_');
}

function setting(file: string, ...path: Path): unknown {
  try {
    return new SettingsDocument(file, String(readIfPresent(file) ?? '')).at(path);
  } catch {
    // The harness cannot read it either, so it approves nothing.
    return undefined;
  }
}
