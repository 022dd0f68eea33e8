import { pathMatcher } from '../git/status.ts';
import type { TestSettings } from '../store/settings.ts';

const NAMED_AS_TEST =
  /[._-](test|spec)\.[cm]?[jt]sx?$|(^|\/)test(-[^/]*)?\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$|_test\.(py|go)$|(^|[/_])tests\.rs$|_spec\.rb$|(^|\/)src\/test\/.*(Tests?|IT)\.(java|kt)$/;
const USUAL_PLACES =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata)\/|\.snap$|(^|\/)conftest\.py$/;
const SUPPORT =
  /(^|\/)(_[^/_][^/]*|_*(helpers?|fixtures?|support|utils?|mocks?|snapshots?|testdata|common|setup|conftest|init)_*)(\/|\.\w+$)/;

const LANGUAGES: Record<string, RegExp> = {
  javascript: /(?<!\.d)\.[cm]?[jt]sx?$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.(java|kt)$/,
  ruby: /\.rb$/,
  c: /\.(c|cc|cpp)$/,
};

export function testFileMatcher({ files }: TestSettings): (path: string) => boolean {
  return files ? pathMatcher(files) : (path) => NAMED_AS_TEST.test(path) || USUAL_PLACES.test(path);
}

export function isNamedAsTest(path: string): boolean {
  return NAMED_AS_TEST.test(path);
}

/** Among test files: one that a runner can be pointed at, as far as its name tells. */
export function mayHoldTests(path: string): boolean {
  const isData = /(^|\/)_*(fixtures?|testdata)_*\//.test(path);
  return !isData && (isNamedAsTest(path) || (languageOf(path) !== undefined && !SUPPORT.test(path)));
}

/** Runners pick these up unasked, so even a new one can change how old tests behave. */
export function isLoadedUnasked(path: string): boolean {
  return /(^|\/)(conftest\.py$|__mocks__\/)/.test(path);
}

export function languageOf(path: string): string | undefined {
  return Object.keys(LANGUAGES).find((language) => LANGUAGES[language]?.test(path));
}

/** Code that tools read, which no test is expected to run. */
export function isToolConfiguration(path: string): boolean {
  return /(^|\/)(\.[^/]+rc\.\w+|[^/]+\.(config|conf)\.[cm]?[jt]s|setup\.py|noxfile\.py|build\.rs|gulpfile\.\w+)$|^(docs?|examples?|bench(marks?)?|\.\w+)\//.test(
    path,
  );
}
