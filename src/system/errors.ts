/** A failure that we foresaw: it names its cause and the way out, and is shown without a stack trace. */
export class KnownError extends Error {
  readonly hint: string;
  readonly exitCode: number = 1;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}

/** The caller asked for something that makes no sense, or handed in something unreadable. */
export class InputError extends KnownError {
  override readonly exitCode: number = 2;
}

/** A word that may be a slip for one of the `known` ones. */
export class UnknownWord extends InputError {
  readonly given: string;
  readonly known: readonly string[];

  constructor(message: string, hint: string, given: string, known: readonly string[]) {
    super(message, hint);
    this.given = given;
    this.known = known;
  }
}

/** The same for an id, where the board holds the known ones. */
export class UnknownId extends UnknownWord {
  constructor(message: string, hint: string, given: string) {
    super(message, hint, given, []);
  }
}

/** A guard or the environment refused. Nothing is lost, and the same call works once the cause is gone. */
export class Blocked extends KnownError {
  override readonly exitCode: number = 3;
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const TRY_AGAIN = 'Remove the cause, then run the same command again.';

export function errorHint(error: unknown): string {
  return error instanceof KnownError ? error.hint : TRY_AGAIN;
}
