import type { Place } from '../store/locate.ts';

/** What a command is given. */
export interface Call<Options = unknown> {
  /** Found when it is first read, which throws outside a repository. */
  readonly place: Place;
  args: string[];
  options: Options;
}

/** What a command gives back. Without `text` it is always printed as JSON, and without `data` not at all. */
export interface Answer {
  data?: unknown;
  text?: () => string;
  exitCode?: number;
}

export interface CommandModule {
  run(call: Call<never>): Promise<Answer>;
}
