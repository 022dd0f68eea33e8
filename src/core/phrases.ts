/** The first few entries in one line, and how many were left out. */
export function some(entries: string[], most = 3, separator = ', '): string {
  const shown = entries.slice(0, most).join(separator);
  return entries.length > most ? `${shown} and ${entries.length - most} more` : shown;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${head(text, length - 1)}…`;
}

/** The beginning of a text, with no character cut in half. */
export function head(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}
