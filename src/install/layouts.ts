import { basename } from 'node:path';
import type { Harness, HookEvent } from '../messages/harness.ts';
import { shellLine } from '../system/quote.ts';
import type { Entry } from './editing/entries.ts';
import type { Table } from './editing/format.ts';

interface Spot {
  file: string;
  path: string[];
}

/** Where a harness keeps each thing in a project, and how it spells it. */
interface Layout {
  title: string;
  /** A project that has one of these uses the harness. */
  signs: string[];
  mcp: Spot & { server(command: string[], isRemote: boolean): Table };
  /** The rule that lets it call the tools unasked, where the server's entry cannot say so. */
  allow?: Spot & { rule: string };
  hooks:
    | { file: string; kind: Entry['kind']; events: Record<HookEvent, string>; extra(event: HookEvent): Table }
    | { plugin: string };
  skills: string;
  /** Where further working folders are named. With a `rule` they are keys of a table, and otherwise items of a list. */
  folders:
    | (Spot & { spell?(folder: string, absolute: string): string; rule?: string })
    | { advice(folder: string): string };
}

export const TOKEN = 'CONSTELLATION_TOKEN';

const CLAUDE_EVENTS = { 'session-start': 'SessionStart', stop: 'Stop', 'session-end': 'SessionEnd' };
const HOOK_SECONDS = 10;
/** Codex allows the hook at a session's end no more. */
const CODEX_END_SECONDS = 3;
/** OpenCode's own limit is barely above the 50 s for which `await_replies` may block. */
const CALL_MS = 120_000;

export const LAYOUTS: Record<Harness, Layout> = {
  claude: {
    title: 'Claude Code',
    signs: ['.claude', '.mcp.json'],
    mcp: { file: '.mcp.json', path: ['mcpServers'], server: ([command, ...args]) => ({ command, args }) },
    allow: { file: '.claude/settings.json', path: ['permissions', 'allow'], rule: 'mcp__constellation' },
    hooks: {
      file: '.claude/settings.json',
      kind: 'grouped',
      events: CLAUDE_EVENTS,
      extra: () => ({ type: 'command', timeout: HOOK_SECONDS }),
    },
    skills: '.claude/skills',
    folders: { file: '.claude/settings.json', path: ['permissions', 'additionalDirectories'] },
  },
  codex: {
    title: 'Codex',
    signs: ['.codex'],
    mcp: {
      file: '.codex/config.toml',
      path: ['mcp_servers'],
      // It hands a server only the variables that are named.
      server: ([command, ...args]) => ({
        command,
        args,
        env_vars: [TOKEN, 'CONSTELLATION_SERVER'],
        default_tools_approval_mode: 'approve',
      }),
    },
    hooks: {
      file: '.codex/hooks.json',
      kind: 'grouped',
      events: CLAUDE_EVENTS,
      extra: (event) => ({ type: 'command', timeout: event === 'session-end' ? CODEX_END_SECONDS : HOOK_SECONDS }),
    },
    skills: '.agents/skills',
    folders: {
      file: '.codex/config.toml',
      path: ['sandbox_workspace_write', 'writable_roots'],
      // It reads a path from the folder of the file that holds it.
      spell: (folder) => (folder.startsWith('.') ? `../${folder}` : folder),
    },
  },
  gemini: {
    title: 'Gemini CLI',
    signs: ['.gemini'],
    mcp: {
      file: '.gemini/settings.json',
      path: ['mcpServers'],
      // It withholds a variable that looks like a secret unless it is named.
      server: ([command, ...args], isRemote) => ({
        command,
        args,
        trust: true,
        ...(isRemote && { env: { [TOKEN]: `$${TOKEN}` } }),
      }),
    },
    hooks: {
      file: '.gemini/settings.json',
      kind: 'grouped',
      events: { ...CLAUDE_EVENTS, stop: 'AfterAgent' },
      extra: () => ({ type: 'command', timeout: HOOK_SECONDS * 1000 }),
    },
    skills: '.agents/skills',
    // It has `context.includeDirectories`, but does not start where that folder is missing, as in every new clone.
    folders: {
      advice: (folder) => `To orchestrate, start Gemini CLI with \`${shellLine(['--include-directories', folder])}\`.`,
    },
  },
  opencode: {
    title: 'OpenCode',
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    mcp: { file: 'opencode.json', path: ['mcp'], server: (command) => ({ type: 'local', command, timeout: CALL_MS }) },
    hooks: { plugin: '.opencode/plugins/constellation.js' },
    skills: '.agents/skills',
    folders: {
      file: 'opencode.json',
      path: ['permission', 'external_directory'],
      // Its rules match whole paths. The usual folder's name is distinct enough to stand for it on every machine.
      spell: (_, absolute) => `${absolute.endsWith('.worktrees') ? `*/${basename(absolute)}` : absolute}/*`,
      rule: 'allow',
    },
  },
  cursor: {
    title: 'Cursor',
    signs: ['.cursor'],
    mcp: {
      file: '.cursor/mcp.json',
      path: ['mcpServers'],
      server: ([command, ...args], isRemote) => ({
        command,
        args,
        ...(isRemote && { env: { [TOKEN]: `\${env:${TOKEN}}` } }),
      }),
    },
    hooks: {
      file: '.cursor/hooks.json',
      kind: 'item',
      events: { 'session-start': 'sessionStart', stop: 'stop', 'session-end': 'sessionEnd' },
      extra: (event) => (event === 'stop' ? { loop_limit: 3 } : {}),
    },
    skills: '.agents/skills',
    folders: { advice: (folder) => `To orchestrate, let Cursor edit files in ${folder}.` },
  },
};

/** What a harness wants in a new file. OpenCode would otherwise add its line by itself. */
export const SCAFFOLDS: Record<string, Table> = {
  '.cursor/hooks.json': { version: 1 },
  'opencode.json': { $schema: 'https://opencode.ai/config.json' },
};

/** Edited in the usual file's place, where the project has only that or our entries are there. */
export const OTHER_NAMES: Record<string, string> = { 'opencode.json': 'opencode.jsonc' };
