import type { XmlElement } from '@rgrove/parse-xml';
import { identify } from './formats/junit-dialects.ts';
import { ReportPaths, type ReportSite } from './formats/report-paths.ts';
import { childElements, readXml } from './formats/xml.ts';
import type { TestCase } from './test-case.ts';

const MAX_MESSAGE_LENGTH = 2000;

/** The tests of one JUnit report, named the same way in every checkout. Throws where the report cannot be trusted. */
export function parseJUnit(xml: string, site: ReportSite): TestCase[] {
  const what = `The JUnit report ${site.reportPath}`;
  const root = readXml(xml, what);
  if (!isSuite(root)) throw new Error(`${what} starts with <${root.name}>; expected <testsuites> or <testsuite>`);

  const paths = new ReportPaths(site);
  const cases: TestCase[] = [];
  const visit = (suite: XmlElement, outer: string[]): void => {
    const enclosing = suite.name === 'testsuite' ? [...outer, suite.attributes.name ?? ''] : outer;
    for (const child of childElements(suite)) {
      if (child.name === 'testcase') cases.push(readCase(child, enclosing, paths));
      else if (isSuite(child)) visit(child, enclosing);
    }
  };
  visit(root, []);
  return withOneLoadFailureEach(cases);
}

/** jest-junit reports a file that did not load twice, the second time with the same error as JSON. */
function withOneLoadFailureEach(cases: TestCase[]): TestCase[] {
  return cases.filter(
    (one, index) => !(one.loadFailure && cases[index - 1]?.loadFailure && cases[index - 1]?.id === one.id),
  );
}

function isSuite(element: XmlElement): boolean {
  return element.name === 'testsuite' || element.name === 'testsuites';
}

function readCase(element: XmlElement, enclosing: string[], paths: ReportPaths): TestCase {
  const children = childElements(element);
  const failures = children.filter((child) => child.name === 'failure' || child.name === 'error');
  const status = statusOf(element, children, failures.length > 0);
  const failure = status === 'failed' ? describeFailures(failures) : '';
  const { name = '', classname = '', file = '' } = element.attributes;
  const identity = identify({ name, classname, file, enclosing, failure }, paths);

  const tidy = (text: string): string => paths.withoutRoot(text).trim();
  const suites = identity.suites.map(tidy).filter(Boolean);
  const title = tidy(identity.name);
  // Where the file is unknown, the package still tells a monorepo's namesakes apart.
  const home = identity.file ?? paths.packageFolder;
  return {
    id: [home, ...suites, title === home ? '' : title].filter(Boolean).join(' > '),
    name: title,
    suites,
    file: identity.file,
    status,
    message: shorten(tidy(failure)),
    loadFailure: status === 'failed' && identity.standsForFile === true,
  };
}

function statusOf(element: XmlElement, children: XmlElement[], hasFailure: boolean): TestCase['status'] {
  const skip = children.find((child) => child.name === 'skipped');
  // node:test runs a todo test, and reports its failure without counting it.
  if (hasFailure && skip?.attributes.type !== 'todo') return 'failed';
  return skip || /^(?:skipped|todo|pending|disabled|notrun)$/.test(element.attributes.status ?? '')
    ? 'skipped'
    : 'passed';
}

function describeFailures(failures: XmlElement[]): string {
  const parts = failures.flatMap((failure) => {
    const text = failure.text.trim();
    const { type = '', message = '' } = failure.attributes;
    return [[type, message].filter(Boolean).join(': '), text];
  });
  return parts.filter(Boolean).join('\n') || 'failed';
}

/** Keeps both ends: JavaScript and Java name the cause first, Python and Rust last. */
function shorten(message: string): string {
  if (message.length <= MAX_MESSAGE_LENGTH) return message;
  const gap = '\n…\n';
  const tail = MAX_MESSAGE_LENGTH / 4;
  return message.slice(0, MAX_MESSAGE_LENGTH - tail - gap.length) + gap + message.slice(-tail);
}
