import type { Ending, Invocation, Output, Runner } from './runner.ts';

/** EX_TEMPFAIL */
const RATE_LIMITED = 75;

export function commandRunner(_name: string, command: Invocation['command']): Runner {
  return { requireReady: async () => {}, invocation: () => ({ command }), read };
}

function read({ exitCode, stdout, stderr }: Output): Ending {
  if (exitCode === 0) return { kind: 'report', text: stdout };
  return {
    kind: exitCode === RATE_LIMITED ? 'rate-limit' : 'failure',
    cause: `exit ${exitCode}: ${stderr.slice(-500)}`,
  };
}
