import { parseRunId } from '../core/ids.ts';
import { type Fence, isVerdictTag, type Outline, opensVerdict } from './markdown.ts';

// Keys are found by pattern, not by parsing, so that a broken block still counts as the last word.
const VERDICT_KEY = /(?:^|[{,])[ \t]*["']?(?:verdict|confidence)["']?[ \t]*:/im;
const RUN_KEY_OR_STRING = /(?:^|[{,])[ \t]*["']?run["']?[ \t]*:[ \t]*["']?([\w.-]+)["']?|"(?:[^"\\\n]|\\.)*"?/gim;
const DATA_LANGUAGE = /^(|json[c5]?|ya?ml|text|txt|js|javascript)$/i;

/** The fences that may hold a verdict, in order: those tagged so or, where none is, those with its keys. */
export function verdictFences({ fences }: Pick<Outline, 'fences'>): Fence[] {
  const tagged = fences.filter(({ info }) => isVerdictTag(info));
  return tagged.length > 0 ? tagged : fences.filter(looksLikeVerdict);
}

/** The run that a block says it belongs to, if it names one in a form that we know. */
function namedRun({ body, closed }: Fence, task: string): string | null {
  for (const { 0: whole, 1: name, index } of body.matchAll(RUN_KEY_OR_STRING)) {
    if (!name) continue;
    // What is left of `r12` must not pass for `r1`.
    const mayGoOn = !closed && index + whole.length === body.length;
    return mayGoOn ? null : parseRunId(name, task);
  }
  return null;
}

/** The runs that the report's blocks name, last first. */
export function namedRuns({ fences }: Outline, task: string): string[] {
  const blocks = fences.filter((fence) => isVerdictTag(fence.info) || looksLikeVerdict(fence));
  return blocks.flatMap((fence) => namedRun(fence, task) ?? []).reverse();
}

/** The last block that is not quoted from another run, even one that was cut off before it could be told for one. */
export function decidingFence(document: Outline, task: string, run: string): Fence | undefined {
  const own = document.fences.filter((fence) => (namedRun(fence, task) ?? (fence.quoted ? null : run)) === run);
  const block = verdictFences({ fences: own }).at(-1);
  const last = document.fences.at(-1);
  if (!last || last.closed || last === block) return block;
  const hidesBlock = last.body.split('\n').some(opensVerdict);
  return hidesBlock || (block && last === own.at(-1) && maySupersede(last, block, document)) ? last : block;
}

function looksLikeVerdict({ info, body }: Fence): boolean {
  return DATA_LANGUAGE.test(info) && VERDICT_KEY.test(body);
}

/** Whether a fence that never closes may be the beginning of a later block. */
function maySupersede({ info, body, start }: Fence, block: Fence, { lines }: Outline): boolean {
  const followsAtOnce = lines.slice(block.end, start).every((line) => line.trim() === '');
  // Such a marker closes a fence around the whole answer.
  if (info === '' && followsAtOnce && !/^\s*(\{|\w+:)/.test(body)) return false;
  if (isVerdictTag(block.info)) return body === '' && 'verdict'.startsWith(info.toLowerCase());
  return body === '' || DATA_LANGUAGE.test(info);
}
