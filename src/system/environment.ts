// Set by a git hook, a test runner or tsx that started us, and misleading for anything that we start.
const OURS_ALONE =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|\w+_PATHSPECS)|NODE_TEST_CONTEXT|VITEST\w*|JEST_WORKER_ID|FORCE_COLOR|CONSTELLATION_BOARD)$/;

export function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS_ALONE.test(name)));
}
