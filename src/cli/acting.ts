import type { Usage } from '../core/budget.ts';
import { type Action, exitCodeOf } from '../engine/action.ts';
import { type Context, makeContext } from '../engine/context.ts';
import type { Answer, Call } from './call.ts';
import { tell } from './output.ts';

export interface ActionOptions {
  brief?: boolean;
}

export interface ReportOptions extends ActionOptions {
  reportFile?: string;
  run?: string;
  tokens?: number;
  cost?: number;
}

export async function act(call: Call<ActionOptions>, useCase: (context: Context) => Promise<Action>): Promise<Answer> {
  const action = await useCase(makeContext(call.place, tell, call.options.brief));
  return { data: action, exitCode: exitCodeOf(action) };
}

export function reportOf({ reportFile, run, tokens, cost }: ReportOptions): {
  file?: string;
  run?: string;
  usage: Usage;
} {
  return { file: reportFile, run, usage: { tokens, costUsd: cost } };
}
