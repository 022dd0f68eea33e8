import { isPlaceholder, looksRandom, mixesLettersAndDigits } from './looks.ts';

type Entry = [name: string, value: string];

const SECRET_NAME = /pass|pwd|secret|token|credential|auth|salt|private|(?:api|access)[_-]?key/i;
const DESCRIPTIVE_NAME =
  /(?:ur[il]|host|domain|endpoint|path|file|dir|name|user|email|type|mode|method|provider|header|prefix|scopes?|issuer|audience|algorithm|ttl|timeout|expiry|expires(?:_?in)?|length|rounds|model|region|bucket|version|image|[_-]at)$/i;
const ADDRESS_OR_DATE = /^[.~]?\/[a-z.]|\.[a-z]{2,10}(?::\d+)?$|^\d{4}-\d\d-\d\d|^v?\d+\.\d/;
const STOCK_VALUE =
  /^(?:(?:my|dev|test|local|development|dummy|fake)[_-]?)?(?:true|false|null|none|undefined|enabled|disabled|required|default|localhost|development|production|staging|testing|pass|password|secret|token|key|admin|root|guest|postgres|mysql|redis|docker|bearer)?$/i;

/** The values worth hiding in a copied file: dotenv, INI, JSON, YAML, a PEM key or a bare token. */
export function secretValues(fileText: string): string[] {
  return [...new Set(entriesOf(fileText).flatMap(([name, value]) => secretsIn(name, value.trim())))];
}

/** Values that neither their name nor their look gives away, and that are too particular to turn up by chance. */
export function particularValues(fileText: string): string[] {
  const isParticular = ([name, value]: Entry): boolean =>
    name !== '' &&
    value.length >= (mixesLettersAndDigits(value) ? 6 : 12) &&
    !DESCRIPTIVE_NAME.test(name) &&
    !/\n|:\/\//.test(value) &&
    ![STOCK_VALUE, ADDRESS_OR_DATE].some((plain) => plain.test(value)) &&
    !isPlaceholder(value);
  return entriesOf(fileText)
    .filter(isParticular)
    .map(([, value]) => value);
}

function entriesOf(fileText: string): Entry[] {
  const text = fileText.replace(/^\ufeff/, '');
  return jsonEntries(text) ?? text.split(/[\r\n]+/).flatMap(lineEntries);
}

function jsonEntries(text: string): Entry[] | null {
  if (!/^\s*[{[]/.test(text)) return null;
  const entries: Entry[] = [];
  try {
    JSON.parse(text, (name, value: unknown) => {
      if (typeof value === 'string' || typeof value === 'number') entries.push([name, String(value)]);
      return value;
    });
  } catch {
    return null;
  }
  return entries;
}

/** A line that is commented out counts too: an old key often still works. */
function lineEntries(line: string): Entry[] {
  const content = line.replace(/^[\s#;]*(?:- +|export +)?/, '').trimEnd();
  if (/^[\w+/]{16,}={0,2}["']?$/.test(content) && !/^[A-Z_]+=$/.test(content)) return [['', unquote(content)]];
  const assignment = /^["']?([\w.@/:-]{1,200}?)["']?(?: {0,40}=|:(?=[\s"']))\s*(.*)$/.exec(content);
  if (assignment) return [[assignment[1] ?? '', unquote(assignment[2] ?? '')]];
  const netrc = /^(?:machine .{1,300} )?password +(\S+)$/.exec(content);
  return [netrc ? ['password', netrc[1] ?? ''] : ['', unquote(content)]];
}

function unquote(raw: string): string {
  const doubleQuoted = /^"((?:[^"\\]|\\.){0,20000})"/.exec(raw)?.[1];
  if (doubleQuoted !== undefined) return doubleQuoted.replace(/\\(["\\nr])/g, unescaped);
  return /^(['`])(.*?)\1/.exec(raw)?.[2] ?? raw.replace(/\s#.*/, '').replace(/^["']|["']$/g, '');
}

function unescaped(_escape: string, character: string): string {
  return character === 'n' || character === 'r' ? '\n' : character;
}

function secretsIn(name: string, value: string): string[] {
  // A key's lines are hidden one by one, so they are found however the key is wrapped or indented.
  if (/\n|-----(?:BEGIN|END) /.test(value)) return value.split(/\s|\\n/).filter((line) => looksRandom(line, 16));
  if (/^[\w+:.-]{1,40}:\/\//.test(value)) return secretsInUrl(value);
  if (isWorthHiding(name, value)) return /^(?:Bearer|Basic) /.test(value) ? value.split(/ +/).slice(1) : [value];
  return value.split(/[\s,;"']/).filter((word) => looksRandom(word, 20) && !isPlaceholder(word));
}

function secretsInUrl(url: string): string[] {
  const [, user = '', password = ''] = /:\/\/([^/:@]{0,200}):([^/]{1,500})@/.exec(url) ?? [];
  const passwords = password !== user && isWorthHiding('password', password) ? [password, decoded(password)] : [];
  const parameters = [...url.matchAll(/[?&;](\w{1,40})=([^&;#]+)/g)]
    .filter(([, name = '', value = '']) => isWorthHiding(name, value))
    .map(([, , value = '']) => value);
  const opaqueParts = url.split(/[/:@?&;=#.]/).filter((part) => looksRandom(part, 16));
  return [...passwords, ...parameters, ...opaqueParts];
}

function decoded(component: string): string {
  try {
    return decodeURIComponent(component);
  } catch {
    return component;
  }
}

function isWorthHiding(name: string, value: string): boolean {
  if (value.length < 6 || STOCK_VALUE.test(value)) return false;
  const hasRandomWord = value.split(/[\s_./:@-]/).some((word) => looksRandom(word, 10));
  if (isPlaceholder(value) && (!hasRandomWord || /\$\{|^\$[A-Z_\d]+$/.test(value))) return false;
  const describes = DESCRIPTIVE_NAME.test(name);
  if (SECRET_NAME.test(name) && !describes && !/author(?!iz)|bypass|tokens|tokenizer/i.test(name)) {
    return !/^\d{1,7}$/.test(value) || /pass|pwd/i.test(name);
  }
  if (/\s/.test(value)) return false;
  if (hasRandomWord || /^(?:[A-Za-z\d]{24,}|[\w+/-]{20,}={1,2})$/.test(value)) return true;
  if (ADDRESS_OR_DATE.test(value)) return false;
  if (describes) return looksRandom(value, 32);
  if (/key$/i.test(name) && value.length >= 16) return true;
  return looksRandom(value, 12) || (mixesLettersAndDigits(value) && value.length >= (/key$/i.test(name) ? 8 : 16));
}
