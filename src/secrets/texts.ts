/** A JSON value with every text inside it changed, except under the keys in `kept`. */
export async function mapTexts<Value>(
  value: Value,
  change: (text: string) => Promise<string>,
  kept: string[] = [],
): Promise<Value> {
  if (typeof value === 'string') return (await change(value)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = [];
  for (const [key, entry] of Object.entries(value)) {
    entries.push([key, kept.includes(key) ? entry : await mapTexts(entry, change, kept)]);
  }
  return (Array.isArray(value) ? entries.map(([, entry]) => entry) : Object.fromEntries(entries)) as Value;
}
