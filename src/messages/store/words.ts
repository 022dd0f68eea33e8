// Chinese and Japanese have no spaces between words. So the index takes each of their characters for a word, and a
// search looks for those in a row. A dictionary would not do: it splits a query otherwise than the text around it.

/** A control character, so no stored text has one of its own. */
const BREAK = '\x1f';

export function withBreaks(text: string): string {
  if (!/[\u3000-\uffff]/.test(text)) return text;
  return text.replace(/[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/gu, `${BREAK}$&${BREAK}`);
}

export function withoutBreaks(text: string): string {
  return text.replaceAll(BREAK, '');
}
