import matter from 'gray-matter';

/** gray-matter takes quadratic time over blank lines there. */
const LONGEST_FRONT_MATTER = 20_000;

/** Throws where the front matter is broken, never closes, is too long, or is code. */
export function splitFrontMatter(text: string): { data: unknown; content: string } {
  const length = matter.test(text) && text[3] !== '-' ? text.indexOf('\n---') : 0;
  // gray-matter would take the whole file for front matter, and its text would be dropped without a word.
  if (length < 0) throw new Error('its front matter never closes');
  if (length > LONGEST_FRONT_MATTER) throw new Error(`its front matter is over ${LONGEST_FRONT_MATTER} characters`);
  return matter(text, { engines: { javascript: refuseCode } });
}

/** gray-matter would otherwise run front matter that opens with `---js`. */
function refuseCode(): never {
  throw new Error('front matter must be YAML');
}
