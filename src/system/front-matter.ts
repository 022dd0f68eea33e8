import matter from 'gray-matter';

/** Throws where the front matter is broken, never closes, or is code. */
export function splitFrontMatter(text: string): { data: unknown; content: string } {
  // gray-matter would take the whole file for front matter, and its text would be dropped without a word.
  if (matter.test(text) && text[3] !== '-' && !text.includes('\n---')) throw new Error('its front matter never closes');
  return matter(text, { engines: { javascript: refuseCode } });
}

/** gray-matter would otherwise run front matter that opens with `---js`. */
function refuseCode(): never {
  throw new Error('front matter must be YAML');
}
