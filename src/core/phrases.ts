/** The first few entries in one line, and how many were left out. */
export function some(entries: string[], most = 3, separator = ', '): string {
  const shown = entries.slice(0, most).join(separator);
  return entries.length > most ? `${shown} and ${entries.length - most} more` : shown;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(0, Math.round(seconds))}s`;
  if (seconds < 3570) return `${Math.round(seconds / 60)}m`;
  return seconds < 100 * 3600 ? `${(seconds / 3600).toFixed(1)}h` : `${Math.round(seconds / 86_400)}d`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

export function tokenCount(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  if (tokens < 9950) return `${(tokens / 1000).toFixed(1)}k`;
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${head(text, length - 1)}…`;
}

/** The beginning of a text, with no character cut in half. */
export function head(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}
