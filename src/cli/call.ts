import type { Place } from '../store/locate.ts';
import type { Rendered } from './terminal/layout.ts';

/** What a command is given. */
export interface Call<Options = unknown> {
  /** Found when it is first read, which throws outside a repository. */
  readonly place: Place;
  args: string[];
  options: Options;
}

/** What a command gives back. Without `text` or `view` it is always printed as JSON, and without `data` not at all. */
export interface Answer {
  data?: unknown;
  text?: () => string;
  /** In place of `text`, for what is fitted to the screen and coloured. */
  view?: () => Rendered;
  exitCode?: number;
}

export interface CommandModule {
  run(call: Call<never>): Promise<Answer>;
}
