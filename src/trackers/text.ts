const LIST_MARK = /^(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?|^\[[ xX]\]\s+/;

/** Text typed on Windows keeps its line ends inside JSON strings. */
export function prose(text: string | null | undefined): string {
  return text?.replace(/\r\n?/g, '\n').trim() ?? '';
}

/** One description from a tracker's several fields, each that is filled under its heading. */
export function sections(opening: string | null | undefined, rest: Record<string, string | null | undefined>): string {
  const headed = Object.entries(rest).map(([heading, text]) => prose(text) && `## ${heading}\n\n${prose(text)}`);
  return [prose(opening), ...headed].filter(Boolean).join('\n\n');
}

/** The entries of a Markdown list, each on one line with what is nested in it. Text with no list gives one entry for each line. */
export function listEntries(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.trim());
  const firstEntry = lines.find((line) => LIST_MARK.test(line.trim()));
  const entries: string[][] = [];
  for (const line of lines) {
    const opens = !firstEntry || (LIST_MARK.test(line.trim()) && indent(line) <= indent(firstEntry));
    if (opens || entries.length === 0) entries.push([]);
    entries.at(-1)?.push(line.trim().replace(LIST_MARK, ''));
  }
  // A line such as "Done when:" introduces the list, and is no entry of it.
  const hasLeadIn = firstEntry && firstEntry !== lines[0] && entries[0]?.at(-1)?.endsWith(':');
  return entries.slice(hasLeadIn ? 1 : 0).map((parts) => parts.join(' '));
}

function indent(line: string): number {
  return line.length - line.trimStart().length;
}
