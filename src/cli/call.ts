import type { Place } from '../store/locate.ts';
import type { Rendered } from './terminal/layout.ts';

/** What a command is given. */
export interface Call<Options = unknown> {
  /** Found when it is first read, which throws outside a repository. */
  readonly place: Place;
  args: string[];
  options: Options;
}

/** What a command gives back. Its `data` is printed as JSON where that is asked for, or there is no `text` or `view`. */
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
