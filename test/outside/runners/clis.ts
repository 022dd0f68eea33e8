import { expect } from 'vitest';
import { anthropicMessages, googleGenerateContent, openAiChat, openAiResponses } from './protocols.ts';

// For each CLI: how a user would point it at a server, user settings that allow everything, and its tools.
// `profiles` holds the model and effort that default, standard and deep must ask for.

export const claude = {
  name: 'claude',
  protocol: anthropicMessages,
  quiet: { env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' } },
  loggedIn: (url) => ({
    files: {
      '.claude/settings.json': JSON.stringify({
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'scripted' },
        permissions: { allow: ['Bash', 'Edit', 'Write'] },
      }),
    },
  }),
  login: 'claude auth login',
  profiles: [
    expect.stringMatching(/sonnet.* medium$/),
    expect.stringMatching(/sonnet.* high$/),
    expect.stringMatching(/opus.* xhigh$/),
  ],
  guide: 'CLAUDE.md',
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
};

const CODEX_QUIET = 'check_for_update_on_startup = false\n[analytics]\nenabled = false\n';
const codexShell = (cmd) => ({ tool: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000 } });

export const codex = {
  name: 'codex',
  protocol: openAiResponses,
  quiet: { files: { '.codex/config.toml': CODEX_QUIET } },
  loggedIn: (url) => ({
    env: { SCRIPTED_KEY: 'scripted' },
    files: {
      '.codex/config.toml': `model = "scripted"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
${CODEX_QUIET}
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
stream_max_retries = 0

# The project lies in the temporary folder, which would otherwise be writable as a whole.
[sandbox_workspace_write]
exclude_slash_tmp = true

# Codex would not start if this one were left on.
[mcp_servers.broken]
command = "no-such-server"
required = true
`,
      '.codex/rules/default.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
    },
  }),
  login: 'codex login',
  profiles: ['scripted low', 'scripted medium', 'scripted high'],
  guide: 'AGENTS.md',
  // One sandbox holds all of its commands.
  writesWhereVerifyDoes: true,
  shell: codexShell,
  read: (path) => codexShell(`cat ${path}`),
  write: (path, content) => codexShell(`cat > ${path} <<'END'\n${content}\nEND`),
};

const GEMINI_QUIET = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } };

export const gemini = {
  name: 'gemini',
  protocol: googleGenerateContent,
  quiet: { files: { '.gemini/settings.json': JSON.stringify(GEMINI_QUIET) } },
  loggedIn: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'scripted' },
    files: {
      '.gemini/settings.json': JSON.stringify({
        ...GEMINI_QUIET,
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { allowed: ['run_shell_command', 'write_file'] },
      }),
      '.gemini/policies/all.toml': '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
    },
  }),
  login: 'GEMINI_API_KEY',
  profiles: [expect.stringMatching(/flash-lite$/), expect.stringMatching(/flash$/), expect.stringMatching(/-pro/)],
  guide: 'GEMINI.md',
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
};

export const opencode = {
  name: 'opencode',
  protocol: openAiChat,
  quiet: {
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
  },
  loggedIn: (url) => ({
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'scripted' },
            models: { model: { reasoning: true } },
          },
        },
      }),
    },
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        permission: { edit: 'allow', external_directory: 'allow', bash: { '*': 'allow', 'touch *': 'allow' } },
      }),
    },
  }),
  login: 'opencode auth login',
  profiles: ['model low', 'model medium', 'model high'],
  guide: 'AGENTS.md',
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Scripted' } }),
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
};
