import { errorMessage, InputError } from '../../system/errors.ts';
import { type Format, isEmpty, isTable, type Path, type Table, valueAt } from './format.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';

const BOM = '\uFEFF';

/** One settings file, JSON with comments or TOML, as it is being edited. */
export class SettingsDocument {
  readonly file: string;
  data: Table = {};
  private readonly format: Format;
  private readonly mark: string;
  private body = '';

  constructor(file: string, text: string) {
    this.file = file;
    this.format = file.endsWith('.toml') ? toml : json;
    this.mark = text.startsWith(BOM) ? BOM : '';
    this.take(text.slice(this.mark.length));
  }

  get text(): string {
    return this.mark + this.body;
  }

  /** Not even a comment is left. */
  get isBlank(): boolean {
    return /^[\s{}]*$/.test(this.body);
  }

  at(path: Path): unknown {
    return valueAt(this.data, path);
  }

  /** Where the way to `path` is taken by a value that is no table, or no list where the next step is a number. */
  obstacle(path: Path): string | undefined {
    const index = path.findIndex((step, depth) => {
      const value = this.at(path.slice(0, depth));
      return value !== undefined && !(typeof step === 'number' ? Array.isArray(value) : isTable(value));
    });
    if (index < 0) return undefined;
    return `"${path.slice(0, index).join('.')}" is not ${typeof path[index] === 'number' ? 'a list' : 'a table of settings'}`;
  }

  /** Makes the tables and lists that lead to it. */
  add(path: Path, value: unknown): void {
    const parent = path.slice(0, -1);
    const step = path.at(-1) ?? '';
    if (this.at(parent) === undefined) this.add(parent, typeof step === 'number' ? [value] : { [step]: value });
    else this.take(this.format.add(this.body, path, value));
  }

  replace(path: Path, value: unknown): void {
    this.take(this.format.replace(this.body, path, value));
  }

  /** Whatever that leaves empty goes too, unless `stays` says otherwise. */
  remove(path: Path, stays: (emptied: Path) => boolean): void {
    // A TOML table without a header has gone with its last entry.
    if (this.at(path) !== undefined) this.take(this.format.remove(this.body, path));
    const parent = path.slice(0, -1);
    if (parent.length > 0 && isEmpty(this.at(parent) ?? {}) && !stays(parent)) this.remove(parent, stays);
  }

  private take(body: string): void {
    try {
      const data = this.format.parse(body);
      if (!isTable(data)) throw new Error('line 1: expected an object');
      [this.body, this.data] = [body, data];
    } catch (error) {
      throw unusable(this.file, errorMessage(error));
    }
  }
}

export function unusable(file: string, cause: string): InputError {
  return new InputError(`${file} cannot be edited: ${cause}.`, 'Nothing was changed. Correct the file and try again.');
}
