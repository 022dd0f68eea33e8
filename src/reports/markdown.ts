// Just enough Markdown for reports: fences and headings. A CommonMark parser would lose a verdict block
// that a model has indented, nested in a fence of the same length or closed on its last line of JSON.

export interface Fence {
  info: string;
  body: string;
  /** Lines, from 0; `end` is one past the last. */
  start: number;
  end: number;
  closed: boolean;
  /** It stands in a block quote. */
  quoted: boolean;
}

export interface Section {
  title: string;
  start: number;
  end: number;
}

export interface Outline {
  lines: string[];
  fences: Fence[];
  sections: Section[];
}

const OPENING = /^([ \t>]*)(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,}(?!~))([^`]*)$/;
/** What may stand before a heading's name: numbers, marks, "Part 2:", "Revised". */
const LEAD_IN = '^[^a-z]*(?:(?:part|section|step|the|revised|updated|final)[^a-z]+)?';
const SPEC = new RegExp(`${LEAD_IN}tech(?:nical)?[ _-]+spec`, 'i');
const CRITERIA = new RegExp(`${LEAD_IN}acceptance[ _-]+criteria`, 'i');

export function outline(text: string): Outline {
  const lines = unwrap(
    text
      .replace(/^\uFEFF/, '')
      .trimEnd()
      .split(/\r\n?|\n/),
  );
  const fences: Fence[] = [];
  const sections: Section[] = [];
  const open: { section: Section; level: number }[] = [];
  for (let index = 0; index < lines.length; ) {
    const fence = readFence(lines, index);
    const heading = fence ? null : readHeading(lines[index] ?? '', lines[index + 1] ?? '', open.at(-1)?.level);
    if (fence) fences.push(fence);
    if (heading) {
      while ((open.at(-1)?.level ?? 0) >= heading.level) {
        const closed = open.pop();
        if (closed) closed.section.end = index;
      }
      const section = { title: heading.title, start: index, end: lines.length };
      sections.push(section);
      open.push({ section, level: heading.level });
    }
    index = fence?.end ?? index + 1;
  }
  return { lines, fences, sections };
}

export function isVerdictTag(info: string): boolean {
  return /^(?:(?:json|ya?ml)[\s:,-]+)?verdict\b/i.test(info);
}

export function opensVerdict(line: string): boolean {
  const opening = readOpening(line);
  return opening !== null && !opening.quoted && isVerdictTag(opening.info);
}

export function isSpec({ title }: Pick<Section, 'title'>): boolean {
  return SPEC.test(title);
}

/** A section that is never shortened. */
export function isKeySection(section: Pick<Section, 'title'>): boolean {
  return isSpec(section) || CRITERIA.test(section.title);
}

/** Some models put their whole answer into one `markdown` fence. */
function unwrap(lines: string[]): string[] {
  const first = lines.findIndex((line) => line.trim() !== '');
  const marker = /^(`{3,}|~{3,})(?:markdown|md)\s*$/i.exec(lines[first] ?? '')?.[1];
  if (!marker || lines.at(-1)?.trim() !== marker) return lines;
  const inside = lines.slice(first + 1);
  let isInFence = false;
  for (const line of inside.slice(0, -1).map((text) => text.trim())) {
    if (!line.startsWith(marker)) continue;
    // Fences that do not pair up: the first was only a sample, which has closed since.
    if (isInFence && line !== marker) return lines;
    isInFence = !isInFence && !readOpening(line)?.closed;
  }
  return isInFence ? inside : inside.slice(0, -1);
}

function readFence(lines: string[], start: number): Fence | null {
  const opening = readOpening(lines[start] ?? '');
  if (!opening) return null;
  const { marker, info, quoted } = opening;
  const body = opening.rest ? [opening.rest] : [];
  const fence = (end: number, closed: boolean): Fence => ({ info, body: body.join('\n'), start, end, closed, quoted });
  if (opening.closed) return fence(start + 1, true);
  for (let index = start + 1; index < lines.length; index++) {
    const raw = lines[index] ?? '';
    const line = (quoted ? raw.replace(/^[ \t>]*> ?/, '') : raw).trimEnd();
    const bare = line.trimStart();
    if (bare.startsWith(marker) && /^(`+|~+)$/.test(bare)) return fence(index + 1, true);
    // A verdict that opens here cannot be nested in this fence, so this one was left open by mistake.
    if (bare.startsWith(marker) && opensVerdict(bare)) return fence(index, false);
    const closesHere = isVerdictTag(info) && line.endsWith(`}${marker}`);
    body.push(closesHere ? line.slice(0, -marker.length) : line);
    if (closesHere) return fence(index + 1, true);
  }
  return fence(lines.length, false);
}

interface Opening {
  marker: string;
  info: string;
  quoted: boolean;
  /** JSON that begins on the fence's own line. */
  rest: string;
  closed: boolean;
}

function readOpening(line: string): Opening | null {
  const inline = /^[ \t]*(`{3,})verdict[ \t]*(\{.*)$/i.exec(line.trimEnd());
  if (inline) {
    const [, marker = '', rest = ''] = inline;
    const closed = rest.endsWith(marker);
    return { marker, info: 'verdict', quoted: false, rest: closed ? rest.slice(0, -marker.length) : rest, closed };
  }
  const [, prefix = '', marker, info = ''] = OPENING.exec(line) ?? [];
  return marker ? { marker, info: info.trim(), quoted: prefix.includes('>'), rest: '', closed: false } : null;
}

function readHeading(line: string, next: string, within = 0): { title: string; level: number } | null {
  const hashes = /^ {0,3}(#{1,6})[ \t](.*)$/.exec(line);
  if (hashes) return { title: hashes[2] ?? '', level: hashes[1]?.length ?? 1 };
  if (/^\w/.test(line) && /^(={3,}|-{3,}) *$/.test(next) && line.length < 60 && !line.trimEnd().endsWith('.')) {
    return { title: line, level: next.startsWith('=') ? 1 : 2 };
  }
  // Looser forms count only for the key sections: other such lines are labels inside a section, and must not end it.
  const title = line.trimEnd();
  if (title.length > 60 || !isKeySection({ title })) return null;
  const unspaced = /^#{1,6}(?=[a-z])/i.exec(title)?.[0];
  if (unspaced) return { title, level: unspaced.length };
  const isLabel = /^(\d+[.)] +)?(\*\*|__)[^*_]+\2:?$|^(\d+[.)] +)?[a-z]+ [a-z]+:$/i.test(title);
  // Half a level below the section that it stands in, so that deeper headings still belong to it.
  return isLabel ? { title, level: Math.floor(Math.max(2, within)) + 0.5 } : null;
}
