/** Each entry under every one of its keys. */
export function groupBy<Entry>(entries: Entry[], keysOf: (entry: Entry) => string[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const key of keysOf(entry)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [entry]);
      else if (group.at(-1) !== entry) group.push(entry);
    }
  }
  return groups;
}
