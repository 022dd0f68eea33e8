import type { MissingTool } from '../detection.ts';
import type { Folder } from '../folder.ts';
import { words } from '../shell.ts';
import { type Invocation, type RunnerName, splitArguments } from './invocation.ts';
import type { PackageManager } from './package-manager.ts';

export interface Package {
  folder: Folder;
  manager: PackageManager;
  /** The package's own and the workspace root's. */
  dependencies: string[];
}

/** Lines that run in the package's folder and write `junit.xml` there. */
export interface RunnerCommands {
  command: string;
  /** Wants the test files after it. */
  select: string;
  targets: string[];
  lcov?: string;
  missing: MissingTool[];
}

const LCOV = 'coverage/lcov.info';

export const RUNNERS: Record<RunnerName, (invocation: Invocation, pkg: Package) => RunnerCommands> = {
  'node:test': nodeTest,
  vitest,
  jest,
  mocha,
};

/** A command as a script would run it, where the dependencies' programs are not on PATH. */
export function launch(program: string[], manager: PackageManager): string {
  const [first = '', ...rest] = program;
  if (first === 'node') return words(manager.node, ...rest);
  const isSystem = /[/$(]|^(?:npm|npx|pnpm|yarn|sh|bash|cd|rm|cp|mv|mkdir|touch|export|make|git|test|\[)$/.test(first);
  return words(!isSystem && manager.exec, ...program);
}

function nodeTest({ environment, launcher, args }: Invocation, { manager }: Package): RunnerCommands {
  const { options, targets } = splitArguments(args, {
    withValue:
      /^(?:-[rC]|--(?:require|import|(?:experimental-)?loader|conditions|env-file|tsconfig|disable-warning|test-(?:reporter.*|coverage-.*|.*-pattern|concurrency|timeout|shard|isolation|global-setup)))$/,
    dropped: /^--(?:test|watch|test-reporter.*|experimental-test-coverage|test-coverage-(?:lines|branches|functions))$/,
  });
  const reporter = (name: string, to: string): string => `--test-reporter=${name} --test-reporter-destination=${to}`;
  const run = words(...environment, launch(launcher, manager), '--test', ...options, reporter('junit', 'junit.xml'));
  // Only the console shows why a file did not load.
  const select = words(run, reporter('spec', 'stdout'));
  const isCompiled = [...launcher, ...options].some((word) => /tsx|ts-node|swc|esbuild/.test(word));
  const coverage = words('--experimental-test-coverage', isCompiled && '--enable-source-maps');
  const command = words(select, coverage, reporter('lcov', 'lcov.info'), ...targets);
  return { command, select, targets, lcov: 'lcov.info', missing: [] };
}

function vitest({ environment, launcher, args }: Invocation, pkg: Package): RunnerCommands {
  const { options, targets } = splitArguments(/^(?:run|watch|dev)$/.test(args[0] ?? '') ? args.slice(1) : args, {
    withValue:
      /^(?:-[crt]|--(?:config|root|dir|project|workspace|environment|mode|pool|reporter|outputFile.*|exclude|bail|retry|shard|testNamePattern|.*Timeout|m(?:ax|in)(?:Workers|Concurrency)|coverage\.(?:reporter|provider|include|exclude|reportsDirectory|thresholds\..*)))$/,
    dropped: /^(?:-[wu]|--(?:run|watch|ui|update|bail|reporter|outputFile.*|(?:no-)?coverage.*))$/,
  });
  const run = words(...environment, launch(launcher, pkg.manager), 'run', ...options);
  const reporters = '--reporter=default --reporter=junit --outputFile.junit=junit.xml';
  const config = pkg.folder.readAll(/^vite(?:st)?\.config\./);
  const select = words(run, reporters, /\bbail\b/.test(config) && '--bail=0', '--coverage.enabled=false');
  const providers = ['v8', 'istanbul'].filter((name) => pkg.dependencies.includes(`@vitest/coverage-${name}`));
  if (providers.length === 0) {
    const version = `$(${pkg.manager.node} -p "require('vitest/package.json').version")`;
    const missing = [
      { what: '@vitest/coverage-v8 (coverage)', install: `${pkg.manager.add} @vitest/coverage-v8@${version}` },
    ];
    return { command: words(select, ...targets), select, targets, missing };
  }
  const command = words(
    select.replace('--coverage.enabled=false', '--coverage.enabled'),
    providers.length === 1 && `--coverage.provider=${providers[0]}`,
    '--coverage.reporter=lcovonly --coverage.reportsDirectory=coverage --coverage.reportOnFailure=true',
    // A missed threshold is an exit code that no failing test explains.
    ...(config.includes('thresholds') ? ['lines', 'functions', 'branches', 'statements'] : []).map(
      (measure) => `--coverage.thresholds.${measure}=0`,
    ),
    /\b100['"]?\s*:\s*true/.test(config) && '--coverage.thresholds.100=false',
    ...targets,
  );
  return { command, select, targets, lcov: LCOV, missing: [] };
}

function jest({ environment, launcher, args }: Invocation, pkg: Package): RunnerCommands {
  const { options, targets } = splitArguments(args, {
    withValue:
      /^(?:-[ctw]|--(?:config|env|testEnvironment|rootDir|preset|maxWorkers|testTimeout|testNamePattern|shard|coverage(?:Directory|Threshold|Provider)|collectCoverageFrom|outputFile))$/,
    withList:
      /^--(?:projects|(?:select|ignore)Projects|roots|reporters|coverageReporters|setupFiles.*|testMatch|testRegex|testPath.*Patterns?)$/,
    dropped:
      /^(?:-[bu]|--(?:ci|bail|watch(?:All)?|updateSnapshot|reporters|(?:no-)?coverage|collectCoverage|coverage(?:Directory|Threshold|Reporters)))$/,
  });
  const run = words(
    ...environment,
    'JEST_JUNIT_OUTPUT_FILE=junit.xml JEST_JUNIT_ADD_FILE_ATTRIBUTE=true JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true',
    "JEST_JUNIT_CLASSNAME={classname} JEST_JUNIT_TITLE={title} JEST_JUNIT_ANCESTOR_SEPARATOR=' > '",
    launch(launcher, pkg.manager),
    ...options,
    // jest's list flags swallow the words after them, so `--ci` comes last.
    '--reporters=default --reporters=jest-junit --bail=0 --ci',
  );
  const coverage = `--coverage --coverageReporters=lcovonly --coverageDirectory="$PWD/coverage" --coverageThreshold={}`;
  const hasReporter = pkg.dependencies.includes('jest-junit');
  return {
    command: words(run, coverage, ...targets),
    select: words(run, '--coverage=false --runTestsByPath'),
    targets,
    lcov: LCOV,
    missing: hasReporter ? [] : [{ what: 'jest-junit (JUnit reports)', install: `${pkg.manager.add} jest-junit` }],
  };
}

function mocha({ environment, launcher, args }: Invocation, pkg: Package): RunnerCommands {
  const { options, targets } = splitArguments(
    args.filter((word) => word !== '--spec'),
    {
      withValue:
        /^(?:-[fgjnOprRstu]|--(?:require|import|loader|compilers|reporter.*|config|opts|package|project|file|ignore|exclude|extension|f?grep|globals?|jobs|node-option|retries|slow|timeouts?|ui|watch-.*))$/,
      dropped: /^(?:-[bwOR]|--(?:bail|watch.*|reporter.*))$/,
    },
  );
  const bails = /\bbail\b/.test(pkg.folder.readAll(/^\.mocharc/));
  const flags = words(...options, bails && '--no-bail', '--reporter=xunit --reporter-options=output=junit.xml');
  const select = words(...environment, launch(launcher, pkg.manager), flags);
  const tool = ['c8', 'nyc'].find((name) => pkg.dependencies.includes(name));
  if (!tool) {
    const missing = [{ what: 'c8 (coverage)', install: `${pkg.manager.add} c8` }];
    return { command: words(select, ...targets), select, targets, missing };
  }
  const measure = words(
    `${pkg.manager.exec} ${tool} --reporter=lcovonly --report-dir=coverage --check-coverage=false`,
    `--temp-dir${tool === 'c8' ? 'ectory' : ''}=node_modules/.cache/coverage`,
  );
  const command = words(...environment, measure, ...launcher, flags, ...targets);
  return { command, select, targets, lcov: LCOV, missing: [] };
}
