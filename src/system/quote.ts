/** Joins words into a line that the system's shell splits into the same words again. */
export function shellLine(words: string[]): string {
  return words.map(quote).join(' ');
}

function quote(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
