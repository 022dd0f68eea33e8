import type { Harness } from '../harness.ts';

export interface HookInput {
  session?: string;
  cwd?: string;
  /** At a stop: the session came to rest by itself, and not after a hook kept it going. */
  mayGoOn: boolean;
}

/** How a harness words its hooks' input and output. */
interface Dialect {
  read(input: Record<string, unknown>): HookInput;
  context(text: string): object;
  goOn(text: string): object;
}

const claude: Dialect = {
  read: ({ session_id, cwd, stop_hook_active }) => ({
    session: asText(session_id),
    cwd: asText(cwd),
    mayGoOn: !stop_hook_active,
  }),
  context: (text) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }),
  goOn: (text) => ({ decision: 'block', reason: text }),
};

/** Cursor bounds its follow-ups itself, by the hook's `loop_limit`. */
const cursor: Dialect = {
  read: ({ conversation_id, workspace_roots, status }) => ({
    session: asText(conversation_id),
    cwd: Array.isArray(workspace_roots) ? asText(workspace_roots[0]) : undefined,
    mayGoOn: status !== 'aborted' && status !== 'error',
  }),
  context: (text) => ({ additional_context: text }),
  goOn: (text) => ({ followup_message: text }),
};

export const DIALECTS: Record<Harness, Dialect> = { claude, codex: claude, gemini: claude, opencode: claude, cursor };

function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
