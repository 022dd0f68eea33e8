export interface PatchLine {
  kind: 'hunk' | 'added' | 'removed' | 'same';
  /** Its number in the old file. */
  before?: number;
  after?: number;
  text: string;
}

/** Numbers the lines of one file's unified diff. */
export function patchLines(patch: string): PatchLine[] {
  let [before, after] = [0, 0];
  return (patch ? patch.split('\n') : []).map((line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    // A backslash begins git's remark that a file lacks its last line end.
    if (hunk || line.startsWith('\\')) return { kind: 'hunk', text: line };
    const text = line.slice(1);
    if (line.startsWith('+')) return { kind: 'added', after: after++, text };
    if (line.startsWith('-')) return { kind: 'removed', before: before++, text };
    return { kind: 'same', before: before++, after: after++, text };
  });
}
