import { parseRunId } from '../core/ids.ts';
import { type Fence, isVerdictTag, type Outline } from './markdown.ts';

// Keys are found by pattern, not by parsing, so that a broken block still counts as the last word.
const VERDICT_KEY = /(?:^|[{,])[ \t]*["']?(?:verdict|confidence)["']?[ \t]*:/im;
const RUN_KEY = /(?:^|[{,])[ \t]*["']?run["']?[ \t]*:[ \t]*["']?([\w.-]+)/im;

/** The fences that may hold a verdict, in order: those tagged so or, where none is, those with its keys. */
export function verdictFences({ fences }: Pick<Outline, 'fences'>): Fence[] {
  const tagged = fences.filter(({ info }) => isVerdictTag(info));
  return tagged.length > 0 ? tagged : fences.filter(looksLikeVerdict);
}

/** The run that a block says it belongs to, if it names one in a form that we know. */
export function namedRun(fence: Fence, task: string): string | null {
  return parseRunId(RUN_KEY.exec(fence.body)?.[1] ?? '', task);
}

/** The runs that the report's blocks name, last first. */
export function namedRuns({ fences }: Outline, task: string): string[] {
  const blocks = fences.filter((fence) => isVerdictTag(fence.info) || looksLikeVerdict(fence));
  return blocks.flatMap((fence) => namedRun(fence, task) ?? []).reverse();
}

/** The last block that is not quoted from another run. */
export function decidingFence({ fences }: Outline, task: string, run: string): Fence | undefined {
  const own = fences.filter((fence) => (namedRun(fence, task) ?? (fence.quoted ? null : run)) === run);
  return verdictFences({ fences: own }).at(-1);
}

function looksLikeVerdict({ info, body }: Fence): boolean {
  return /^(|json[c5]?|ya?ml|text|txt|js|javascript)$/i.test(info) && VERDICT_KEY.test(body);
}
