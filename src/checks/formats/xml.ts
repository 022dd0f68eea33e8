import { parseXml, XmlElement } from '@rgrove/parse-xml';

// Runners copy terminal output into their reports, raw or escaped in ways of their own, and XML forbids all of it.
const ESCAPE = String.raw`(?:\x1b|&#0*27;|&#x0*1[bB];|#x1B|&amp#27;)`;
const ANSI_SEQUENCE = new RegExp(String.raw`${ESCAPE}\[[0-9;?]*[A-Za-z]`, 'g');
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const CONTROL_REFERENCE = /&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));/gi;
const DEEPEST = 100;

/** The root element of a report, or an error that says what is wrong with `what`. */
export function readXml(text: string, what: string): XmlElement {
  const xml = text.replace(ANSI_SEQUENCE, '').replace(CONTROL_CHARACTER, '').replace(CONTROL_REFERENCE, '').trim();
  if (xml === '') throw new Error(`${what} is empty`);
  try {
    // The parser would make the line ends so itself, but in quadratic time.
    const root = parseXml(xml.replace(/\r\n?/g, '\n')).root as XmlElement;
    if (isDeeperThan(DEEPEST, root)) throw new RangeError();
    return root;
  } catch (error) {
    // Far beyond the limit, the parser's own stack overflows.
    if (error instanceof RangeError) throw new Error(`${what} is nested too deeply (over ${DEEPEST} levels)`);
    throw new Error(`${what} is cut off or is not valid XML: ${(error as Error).message.split('\n')[0]}`);
  }
}

export function childElements(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children.filter(
    (child): child is XmlElement => child instanceof XmlElement && (name === undefined || child.name === name),
  );
}

function isDeeperThan(levels: number, element: XmlElement): boolean {
  return (
    levels === 0 || element.children.some((child) => child instanceof XmlElement && isDeeperThan(levels - 1, child))
  );
}
