/** Shell lines and report paths, as they go into the `test` setting. They hold nothing of this machine. */
export interface TestSettings {
  command: string;
  junit: string;
  lcov?: string;
  /** Runs the test files that replace `{files}`, and writes the same `junit`. */
  select?: string;
  files?: string[];
  /** What the project's test script runs beside its tests, such as a linter. */
  also?: string[];
}

export interface MissingTool {
  what: string;
  install: string;
}

export interface Detection {
  name: string | null;
  setup?: string;
  test?: TestSettings;
  missing: MissingTool[];
}
