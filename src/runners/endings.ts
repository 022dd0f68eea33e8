import { oneLine } from '../render/escape.ts';
import type { Cli } from './cli.ts';
import type { Ending, Output } from './runner.ts';

const LONGEST_CAUSE = 500;
const BUSY_STATUSES = [429, 502, 503, 504, 529];
const BUSY = /rate.?limit|too many requests|usage limit|hit your (\w+ )?limit|overloaded|high demand|at capacity/i;
// Not "quota" or "billing" alone: Google words an ordinary rate limit so.
const NO_CREDIT = /insufficient[_ ](quota|credit|balance|funds)|credit balance|Quota exceeded\. Check your plan/i;
const BAD_LOGIN =
  /not logged in|(invalid|incorrect) api key|api key (is )?(not valid|missing|expired)|(log|sign) ?in again/i;
const UNKNOWN_MODEL = /model.?not.?found|(unknown|invalid) model|models?\b.{0,80}(not found|not exist|not supported)/i;

/** Sorts an error that the CLI itself reported. Never give it an agent's text, which may discuss any error. */
export function errorEnding(cli: Cli, message: string, status?: number | null): Ending {
  const cause = oneLine(message).slice(0, LONGEST_CAUSE);
  const refusal = (hint: string): Ending => ({ kind: 'refusal', cause, hint });
  if (status === 402 || NO_CREDIT.test(message)) return refusal(`Add credit to the account that ${cli.name} uses.`);
  if (BUSY_STATUSES.includes(status ?? 0)) return { kind: 'rate-limit', cause };
  if (status === 404 || UNKNOWN_MODEL.test(message))
    return refusal(`Set runners.${cli.name}.models in constellation.json to models that your account can use.`);
  if (status === 401 || status === 403 || BAD_LOGIN.test(message)) return refusal(cli.login);
  return { kind: BUSY.test(message) ? 'rate-limit' : 'failure', cause };
}

/** For a process that ended with neither a report nor an error of its own. */
export function describeExit({ exitCode, stderr }: Output): string {
  const end = exitCode === null ? 'it was killed' : `it exited with ${exitCode}`;
  return [end, oneLine(stderr).slice(-LONGEST_CAUSE)].filter(Boolean).join(': ');
}

/** Nothing measured is unknown, not zero. */
export function total(amounts: (number | undefined)[]): number | undefined {
  const known = amounts.filter((amount) => amount !== undefined);
  return known.length > 0 ? known.reduce((sum, amount) => sum + amount) : undefined;
}
