/** One stretch of a coverage report. A file may have several; `file` is null outside the checkout. */
export interface LineHits {
  file: string | null;
  lines: [line: number, hits: number][];
}
