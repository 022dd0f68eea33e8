export type Path = (string | number)[];
export type Table = Record<string, unknown>;

/** Edits a settings file's text, and leaves every other byte of it as it is. */
export interface Format {
  /** Throws an error that names the place. */
  parse(text: string): unknown;
  /** The path ends in a new key, or in a list's length. All that leads to it exists. */
  add(text: string, path: Path, value: unknown): string;
  /** The value is a text or a list of texts. */
  replace(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Table | undefined)?.[step], data);
}

export function lineEnd(text: string): string {
  return text.match(/\r?\n/)?.[0] ?? '\n';
}

export function syntaxFault(line: number, column: number, cause: string): Error {
  return new Error(`line ${line}, column ${column}: ${cause}`);
}
