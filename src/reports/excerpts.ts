import { taskOfRun } from '../core/ids.ts';
import { head } from '../core/phrases.ts';
import { decidingFence, verdictFences } from './blocks.ts';
import { isKeySection, isSpec, type Outline, outline, type Section } from './markdown.ts';

const SHORT_ENOUGH = 1500;
const PASS_THROUGH = /<!--\s*(\/\s*)?PASS-THROUGH\s*-->/gi;
/** A line or two beside a block, such as an apology, make no report. */
const MERE_REMARK = 300;

/** The body of the report's Technical Spec section; empty where it has none. */
export function technicalSpec(report: string): string {
  const body = sectionBody(outline(report), isSpec);
  return /[\p{L}\p{N}]/u.test(body) ? body : '';
}

/** The body of the report's Summary section or, without one, its first paragraph. */
export function summary(report: string): string {
  const document = outline(report);
  const headed = sectionBody(document, ({ title }) => /^[^a-z]*(summary|what changed)/i.test(title));
  const opening = document.lines.slice(0, document.fences[0]?.start).filter((line) => !line.startsWith('#'));
  return (
    headed ||
    (opening
      .join('\n')
      .trim()
      .split(/\n\s*\n/)[0] ??
      '')
  );
}

/**
 * Keeps the report's opening, its key sections, its verdict block and what is marked PASS-THROUGH.
 * `run` wrote the report, and tells its block from those that it quotes.
 */
export function shorten(report: string, wholeReportFile: string, run?: string): string {
  if (report.length <= SHORT_ENOUGH) return report.trim();
  const document = outline(report);
  const { lines } = document;
  const kept = lines.map(() => false);
  const block = run ? decidingFence(document, taskOfRun(run), run) : verdictFences(document).at(-1);
  const spans = [...document.sections.filter(isKeySection), ...(block ? [block] : []), ...passThrough(lines)];
  for (const { start, end } of spans) kept.fill(true, start, end);

  let room = SHORT_ENOUGH;
  let skipping = false;
  const result: string[] = [];
  for (const [index, line] of lines.entries()) {
    const fits = kept[index] || line.length < room;
    if (fits) result.push(line);
    else if (!skipping) result.push(`${head(line, Math.max(0, room))}[…]`);
    if (!kept[index]) room -= line.length + 1;
    skipping = !fits;
  }
  const shortened = result.join('\n');
  return room < 0 ? `${shortened}\n\n[Shortened. The whole report is ${wholeReportFile}]` : shortened;
}

/** An agent that is asked for its block alone sends just that, so the prose of its first try is put back before it. */
export function withDraft(report: string, draft = ''): string {
  if (!draft || technicalSpec(report)) return report;
  const [earlier, own] = [prose(draft), prose(report)];
  const addsSomething = technicalSpec(earlier) || (own.length < MERE_REMARK && earlier.length > own.length);
  return addsSomething ? `${earlier}\n\n${report}` : report;
}

function prose(report: string): string {
  const document = outline(report);
  const { start = 0, end = 0 } = verdictFences(document).at(-1) ?? {};
  return document.lines
    .toSpliced(start, end - start)
    .join('\n')
    .trim();
}

function sectionBody(document: Outline, matches: (section: Section) => boolean): string {
  const verdictStart = verdictFences(document).at(-1)?.start ?? -1;
  const bodies: string[] = [];
  let covered = 0;
  for (const { start, end } of document.sections.filter(matches)) {
    if (start < covered) continue;
    covered = verdictStart > start ? Math.min(end, verdictStart) : end;
    const body = document.lines.slice(start + 1, covered).join('\n');
    bodies.push(body.replace(/^(={3,}|-{3,})/, '').trim());
  }
  return bodies.join('\n\n').trim();
}

/** A mark that is never closed keeps everything after it. */
function passThrough(lines: string[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  let open: (typeof spans)[number] | null = null;
  for (const [index, line] of lines.entries()) {
    for (const [, closing] of line.matchAll(PASS_THROUGH)) {
      if (closing && open) {
        open.end = index + 1;
        open = null;
      } else if (!closing && !open) {
        open = { start: index, end: lines.length };
        spans.push(open);
      }
    }
  }
  return spans;
}
