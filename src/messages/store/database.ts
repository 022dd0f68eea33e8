import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'libsql';
import { errorCode, errorMessage, KnownError, TRY_AGAIN } from '../../system/errors.ts';
import { FORMAT_VERSION, SCHEMA } from './schema.ts';

/** No booleans: binding one aborts the process. */
type Bindings = Record<string, string | number | null | undefined>;

const PATIENCE_MS = 30_000;

/** One SQLite file, which any number of processes use at once. */
export class Database {
  readonly #file: string;
  readonly #connection: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();

  static async open(file: string, patienceMs = PATIENCE_MS): Promise<Database> {
    if (!existsSync(file)) await create(file, patienceMs);
    return new Database(file, patienceMs);
  }

  private constructor(file: string, patienceMs: number) {
    this.#file = file;
    this.#connection = new Sqlite(file, { timeout: patienceMs });
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version;
    if (version !== FORMAT_VERSION) {
      throw new KnownError(
        `${file} has format version ${version}, and this Constellation reads version ${FORMAT_VERSION}.`,
        'Upgrade Constellation, or move the file away to start without its messages.',
      );
    }
    // A commit outlives any process without a sync of its own, which on a busy disk would cost ten times the rest.
    this.run('PRAGMA synchronous = NORMAL');
  }

  all<Row>(sql: string, bindings: Bindings = {}): Row[] {
    const values = Object.fromEntries(Object.entries(bindings).map(([name, value]) => [name, value ?? null]));
    try {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
      return statement.all(values) as Row[];
    } catch (error) {
      throw this.#explained(error);
    }
  }

  get<Row>(sql: string, bindings?: Bindings): Row | undefined {
    return this.all<Row>(sql, bindings)[0];
  }

  run(sql: string, bindings?: Bindings): void {
    this.all(sql, bindings);
  }

  /** All of `work` or none of it. */
  write<Result>(work: () => Result): Result {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#connection.inTransaction) this.run('ROLLBACK');
    }
  }

  #explained(error: unknown): KnownError {
    const damaged = /CORRUPT|NOTADB/.test(errorCode(error) ?? '');
    return new KnownError(
      `The message store ${this.#file} failed: ${errorMessage(error)}.`,
      damaged ? 'Move the file away to start without its messages. The board is not affected.' : TRY_AGAIN,
    );
  }
}

/** Made under another name, so that no process ever meets a file without its tables or has to switch it to WAL. */
async function create(file: string, patienceMs: number): Promise<void> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { withLock } = await import('../../system/lock.ts');
  await withLock(`${file}.lock`, patienceMs, async () => {
    if (existsSync(file)) return;
    const draft = `${file}.new`;
    for (const leftover of [draft, `${draft}-journal`, `${file}-wal`, `${file}-shm`]) rmSync(leftover, { force: true });
    const connection = new Sqlite(draft);
    connection.exec(`BEGIN; ${SCHEMA} COMMIT; PRAGMA journal_mode = WAL`);
    connection.close();
    renameSync(draft, file);
  });
}
