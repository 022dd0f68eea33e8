/** Each is also the name of its agent, unless `--agent` gives another. */
export const HARNESSES = ['claude', 'codex', 'gemini', 'opencode', 'cursor'] as const;

export type Harness = (typeof HARNESSES)[number];

export const HOOK_EVENTS = ['session-start', 'stop', 'session-end'] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

/** From the name by which an MCP client introduces itself, such as `codex-mcp-client`. */
export function harnessOf(clientName: string): Harness | undefined {
  return HARNESSES.find((harness) => clientName.toLowerCase().includes(harness));
}
