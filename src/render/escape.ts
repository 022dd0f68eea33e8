import { stripVTControlCharacters } from 'node:util';

const ZERO_WIDTH_SPACE = '\u200b';
/** GitHub makes a link of any bare web or mail address. */
const LINK_START = /:(?=\/\/)|www(?=\.)|@(?=[\w.-])/gi;

/** For a terminal: no escape sequence, control character or change of writing direction gets through. */
export function printable(text: string): string {
  // Compiling the patterns below would show in a quick command's time.
  if (!/[^\n\t -~]/.test(text)) return text;
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu, '');
}

/** JSON that is safe in a terminal too: `JSON.stringify` leaves these controls and changes of direction as they are. */
export function printableJson(data: unknown): string {
  return JSON.stringify(data).replace(
    /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** For a prompt: in a fence that nothing inside can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 3);
  const fence = '`'.repeat(longest + 1);
  return `${fence}data\n${text.trim()}\n${fence}`;
}

/** For a title or commit message on GitHub: mentions nobody, and refers to or closes no issue. */
export function defused(text: string): string {
  return oneLine(text).replace(
    /(?<!\w)@(?=\w)|#(?=\d)|\bGH-(?=\d)|\/(?:issues|pull)\/(?=\d)/gi,
    `$&${ZERO_WIDTH_SPACE}`,
  );
}

/** For GitHub's Markdown: one line with no markup but its code spans. */
export function markdownText(text: string): string {
  const escaped = defused(text)
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? markdownCode(part.slice(1, -1)) : escapeMarkup(part)));
  return escaped
    .join('')
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

export function markdownCode(text: string): string {
  return codeSpan(defused(text));
}

/** In a table even a code span ends at a bar, and only there does a backslash before it vanish. */
export function tableCell(markdown: string): string {
  return markdown.replace(/(?<!\\)(\\*)\|/g, (bar, slashes: string) =>
    slashes.length % 2 === 1 ? bar : `${slashes}\\|`,
  );
}

/** For a line from the settings, outside a table: it stays fit to be copied. */
export function codeSpan(text: string): string {
  return `\`${oneLine(text).replaceAll('`', "'") || ' '}\``;
}

function escapeMarkup(text: string): string {
  return text
    .replace(LINK_START, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/[\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/^>/, '&gt;');
}
