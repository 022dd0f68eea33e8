import type { ReportPaths } from './report-paths.ts';

/** A `<testcase>` as written, with the names of the `<testsuite>`s around it and its failure text, if any. */
export interface RawCase {
  name: string;
  classname: string;
  file: string;
  enclosing: string[];
  failure: string;
}

export interface Identity {
  name: string;
  suites: string[];
  file: string | null;
  /** The case is the runner's stand-in for a whole file or package. */
  standsForFile?: boolean;
}

type Dialect = (raw: RawCase, paths: ReportPaths) => Identity | null;

// Each dialect is told from the case alone, so a test keeps its id whichever others ran with it.
const DIALECTS: Dialect[] = [pytest, nodeTest, vitest, jestOrMocha, goPackage, surefire, nextest];
const SCRIPT = /\.[cm]?[jt]sx?$/;
const JVM_LANGUAGES = { java: 'java', kotlin: 'kt', groovy: 'groovy', scala: 'scala' };
/** Each prefix of a module path is tried as a file, so without a bound a long name would take quadratic time. */
const DEEPEST_MODULE = 32;

/** JUnit has no standard: every runner puts file, suites and name in other places. */
export function identify(raw: RawCase, paths: ReportPaths): Identity {
  for (const dialect of DIALECTS) {
    const identity = dialect(raw, paths);
    if (identity) return identity;
  }
  return { name: raw.name, suites: raw.classname ? [raw.classname] : raw.enclosing, file: null };
}

function pytest({ name, classname, enclosing }: RawCase, paths: ReportPaths): Identity | null {
  // A module that was not collected has its dotted name in `name`, and no classname.
  const parts = (classname || name).split('.');
  if (enclosing[0] !== 'pytest' && !parts.some((part) => /^test_|_test$/.test(part))) return null;
  for (let length = Math.min(parts.length, DEEPEST_MODULE); length > 0; length--) {
    const file = paths.find(`${parts.slice(0, length).join('/')}.py`);
    if (file === null) continue;
    return classname ? { name, suites: parts.slice(length), file } : wholeFile(file);
  }
  return enclosing[0] === 'pytest' ? { name, suites: [classname], file: null, standsForFile: !classname } : null;
}

function nodeTest({ name, classname, file, enclosing, failure }: RawCase, paths: ReportPaths): Identity | null {
  // From Node 26 on, a test in a suite has the suites' names there. Other runners do not nest their suites.
  const isNested = enclosing.length > 1 && classname === enclosing.join('.') && SCRIPT.test(file);
  if (!isNested && (classname !== 'test' || isJestSuite(enclosing, file, paths))) return null;
  const namesFile = enclosing.length === 0 && SCRIPT.test(name) && (failure === '' || /test failed/.test(failure));
  const ownFile = namesFile ? paths.find(name) : null;
  if (ownFile) return wholeFile(ownFile);
  const unescaped = (text: string): string => text.replaceAll('&quot;', '"');
  return { name: unescaped(name), suites: enclosing.map(unescaped), file: file ? paths.resolve(file) : null };
}

/** A jest or mocha suite may be called "test" too; unlike node:test, they do not name a suite element after it. */
function isJestSuite(enclosing: string[], file: string, paths: ReportPaths): boolean {
  const [outer = ''] = enclosing;
  return file !== '' && (outer === 'Mocha Tests' || (SCRIPT.test(outer) && paths.find(outer) !== null));
}

function vitest({ name, classname, enclosing }: RawCase, paths: ReportPaths): Identity | null {
  if (!SCRIPT.test(classname) || classname !== enclosing[0]) return null;
  const file = paths.resolve(classname);
  if (file === null) return null;
  // In a workspace the stand-in is named from its project's root, and the classname from the workspace's.
  if (SCRIPT.test(name) && `/${classname}`.endsWith(`/${name}`)) return wholeFile(file);
  const suites = name.split(' > ');
  return { name: suites.pop() ?? name, suites, file };
}

/** Their suite elements are left out: jest names one after whichever test came first. */
function jestOrMocha({ name, classname, file: given }: RawCase, paths: ReportPaths): Identity | null {
  const file = given ? paths.resolve(given) : null;
  if (`${classname} ${name}`.includes('Test suite failed to run')) {
    const failed = file ?? paths.find(name.replace('Test suite failed to run', '').trim());
    return failed ? wholeFile(failed) : { name, suites: [], file: null, standsForFile: true };
  }
  if (classname === name && name.includes(' ')) return { name, suites: [], file };
  return file ? { name, suites: classname.split(' > '), file } : null;
}

/** gotestsum reports a package that fails outside any test as a TestMain. */
function goPackage({ name, classname, enclosing, failure }: RawCase): Identity | null {
  if (name !== 'TestMain' || failure === '') return null;
  const standsForFile = /\[(?:build|setup) failed\]/.test(failure);
  return { name, suites: [classname || (enclosing[0] ?? '')], file: null, standsForFile };
}

function surefire({ name, classname, failure }: RawCase, paths: ReportPaths): Identity | null {
  if (!/^[\w.$]+$/.test(classname)) return null;
  const [outerClass = '', ...nested] = classname.split('$');
  const path = outerClass.replaceAll('.', '/');
  const file = paths.findFirst(
    Object.entries(JVM_LANGUAGES).map(([language, extension]) => `src/test/${language}/${path}.${extension}`),
  );
  if (file === null) return null;
  const standsForFile =
    name === 'initializationError' ||
    ((name === '' || name === classname) && /NoClassDefFound|ClassNotFound|ExceptionInInitializer/.test(failure));
  return { name, suites: [outerClass, ...nested], file, standsForFile };
}

/** The classname is `crate`, `crate::integration_test` or `crate::bin/name`; the name is a module path. */
function nextest({ name, classname, enclosing }: RawCase, paths: ReportPaths): Identity | null {
  if (classname !== enclosing[0] || !/^[\w-]+(?:::[\w/-]+)?$/.test(classname)) return null;
  const [crate = '', target] = classname.split('::');
  const modules = name.split('::');
  const title = modules.pop() ?? name;
  const homes = [crate, `crates/${crate}`, ...(crate.includes('-') ? [`crates/${crate.replace(/^[^-]*-/, '')}`] : [])];
  const home = homes.find((folder) => paths.find(`${folder}/Cargo.toml`)) ?? '.';
  const file = paths.findFirst(rustFiles(target, modules.slice(0, DEEPEST_MODULE)).map((path) => `${home}/${path}`));
  return file ? { name: title, suites: [classname, ...modules], file } : null;
}

/** Where a module's code may be, the most specific place first. */
function rustFiles(target: string | undefined, modules: string[]): string[] {
  const within = (folder: string): string[] =>
    modules.flatMap((_, dropped) => {
      const path = [folder, ...modules.slice(0, modules.length - dropped)].join('/');
      return [`${path}.rs`, `${path}/mod.rs`];
    });
  if (target === undefined) return [...within('src'), 'src/lib.rs'];
  if (target.startsWith('bin/')) return [`src/${target}.rs`, `src/${target}/main.rs`, ...within('src'), 'src/main.rs'];
  return [...within(`tests/${target}`), `tests/${target}/main.rs`, ...within('tests'), `tests/${target}.rs`];
}

function wholeFile(file: string): Identity {
  return { name: file, suites: [], file, standsForFile: true };
}
