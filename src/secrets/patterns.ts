import { isMadeUp, isPlaceholder, looksRandom, mixesLettersAndDigits } from './looks.ts';

export interface Hit {
  start: number;
  end: number;
  kind: string;
  /** Sure enough to stop a push for. The rest is only hidden. */
  sure: boolean;
}

type Verdict = 'sure' | 'likely' | 'harmless';
type Groups = Record<string, string | undefined>;

interface Pattern {
  kind: string;
  /** The secret is the first group of `VALUE_GROUPS` that matched, else the whole match. */
  regex: RegExp;
  judge: (value: string, groups: Groups) => Verdict;
}

/** What secretlint misses. `plain` is `text` with its escapes blanked, which suits all but assignments. */
export function patternHits(text: string, plain: string): Hit[] {
  return [...SHAPES.flatMap((shape) => hitsOf(shape, plain)), ...hitsOf(ASSIGNMENT, text)];
}

const VALUE_GROUPS = ['value', 'doubleQuoted', 'quoted', 'shellWord'];

// To stay linear, a repeat is bounded, or its match is consumed, or no other match can start inside it.
const SHAPES: Pattern[] = [
  token('GitHub token', /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}/),
  token('GitLab token', /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/, hasLongWord),
  token('AWS key id', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9+/])/),
  token('Google key', /AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{30,}/),
  token('model provider key', /sk-[\w-]{20,}/, hasLongWord),
  token('model provider key', /(?:hf_|gsk_|r8_|xai-|pplx-|csk-)[A-Za-z0-9]{32,}|nvapi-[\w-]{60,}|ABSK[\w+/=]{100,}/),
  token('Stripe key', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}/),
  token('SendGrid key', /SG\.[\w-]{22}\.[\w-]{43}/),
  token('package registry token', /pypi-AgE[\w-]{50,}|dckr_pat_[\w-]{27,}/),
  token('Constellation token', /cnstl_[\w-]{32}/),
  token('JWT', /(?<![_-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}/),
  {
    kind: 'private key',
    regex:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\w\s+/=\\"',:>#]|-(?!----)){1,20000}-----END [A-Z ]{1,40}-----|(?:\s{1,40}[A-Za-z0-9+/=]{16,}){1,300})/dg,
    judge: (value) => (/[\w+/]{40}/.test(value) ? 'sure' : /[\w+/]{16}/.test(value) ? 'likely' : 'harmless'),
  },
  {
    kind: 'authorization header',
    regex: /(?:\bBearer|Authorization["']?[:=] ?["']?(?:Basic|Token)) {1,4}(?<value>[\w.~+/-]{7,}[\w+/]={0,2})/dgi,
    judge: judgeCredential,
  },
  {
    kind: 'password in a URL',
    regex: /:\/\/(?<user>[^\s/:"'`\\]{0,100}):(?!\d{1,5}[?#,])(?<value>[^\s/"'`\\]{1,200})@(?<host>[\w.-]{0,100})/dg,
    judge: judgeUrlPassword,
  },
  {
    kind: 'password in a command',
    regex: /\bcurl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?(?<user>[^\s:"']{1,100}):(?<value>[^\s"'`]{1,200})/dg,
    judge: judgeUrlPassword,
  },
  {
    kind: 'token in a URL',
    regex: /:\/\/(?<value>[\w-]{20,200})(?::x-oauth-basic)?@/dg,
    judge: (value) => (looksRandom(value, 20) ? 'likely' : 'harmless'),
  },
];

const ASSIGNMENT: Pattern = {
  kind: 'assigned secret',
  regex: new RegExp(
    [
      '(?<name>pass(?:word|wd|phrase)|_pass|_pwd|_auth|secret(?:_key_base)?|token|',
      '(?:api|access|secret|private|signing|encryption|master|account)[_-]?key)',
      String.raw`(?<keyQuote>\\?["']\]?)?(?<operator>[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:)|: ?str(?:ing)? =)[ \t]{0,20})`,
      // A quote that is followed by punctuation closes the string around the name; it opens no value.
      String.raw`(?:"(?![\s,:;)\]}])(?<doubleQuoted>(?:[^"\\\r\n]|\\.){1,2000})"`,
      String.raw`|(?<quote>\\"|['\x60])(?![\s,:;)\]}])(?<quoted>[^"'\x60\\\r\n]{1,2000})\k<quote>`,
      String.raw`|(?<=\w=)(?<shellWord>(?:[^\s"'\x60\\&;,]|[&;,](?![\w-]{1,40}=)){0,2000}[^\s"'\x60\\&;,.)\]}])`,
      String.raw`|(?<value>[^\s"'\x60\\;,]{0,2000}[^\s"'\x60\\;,.)\]}]))`,
    ].join(''),
    'dgi',
  ),
  judge: judgeAssignment,
};

function hitsOf({ kind, regex, judge }: Pattern, text: string): Hit[] {
  const hits: Hit[] = [];
  for (const match of text.matchAll(regex)) {
    const ranges = VALUE_GROUPS.map((name) => match.indices?.groups?.[name]);
    const [start, end] = ranges.find(Boolean) ?? [match.index, match.index + match[0].length];
    const verdict = judge(text.slice(start, end), match.groups ?? {});
    if (verdict !== 'harmless') hits.push({ start, end, kind, sure: verdict === 'sure' });
  }
  return hits;
}

function token(kind: string, shape: RegExp, accepts: (value: string) => boolean = () => true): Pattern {
  return {
    kind,
    regex: new RegExp(`(?<![A-Za-z0-9])(?:${shape.source})`, 'dg'),
    judge: (value) => (!accepts(value) ? 'harmless' : isPlaceholder(value) ? 'likely' : 'sure'),
  };
}

/** Tells a key from a name such as `sk-folding-cube-container`. */
function hasLongWord(value: string): boolean {
  return /[A-Za-z0-9]{20}/.test(value) || looksRandom(value, 24);
}

function isGenerated(value: string): boolean {
  const isUuid = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
  return looksRandom(value, 16) && !isMadeUp(value) && !isUuid;
}

function judgeCredential(value: string): Verdict {
  if (isPlaceholder(value)) return 'harmless';
  if (isGenerated(value)) return 'sure';
  const opaque = looksRandom(value, 8) || /[A-Za-z0-9]{24}|=$/.test(value);
  return opaque || (value.length >= 12 && mixesLettersAndDigits(value)) ? 'likely' : 'harmless';
}

function judgeUrlPassword(value: string, { user, host = '' }: Groups): Verdict {
  if (isPlaceholder(value) || value === user || /^(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic)$/i.test(value)) {
    return 'harmless';
  }
  const isLocal = /^[^.]*$|^127\.|^0\.|\.(?:test|local|localhost|invalid)$/.test(host);
  const isStrong = value.length >= 8 && mixesLettersAndDigits(value) && !isMadeUp(value);
  return isGenerated(value) || (isStrong && !isLocal) ? 'sure' : 'likely';
}

function judgeAssignment(value: string, groups: Groups): Verdict {
  const { name = '', operator = '', keyQuote, doubleQuoted, quoted } = groups;
  const isLiteral = (doubleQuoted ?? quoted) !== undefined;
  if (isPlaceholder(value) || /^(?:true|false|null|none|undefined)$|:\/\//i.test(value)) return 'harmless';
  if (!isLiteral && (keyQuote || isExpression(value))) return 'harmless';
  if (isGenerated(value) && (isLiteral || !isIdentifier(value))) return 'sure';

  const isPassword = /pass|pwd/i.test(name);
  const isEnvironmentLine = operator === '=' && name === name.toUpperCase();
  if (isEnvironmentLine) return isPassword || !/^\d{1,7}$/.test(value) ? 'likely' : 'harmless';
  if (!isLiteral && (isIdentifier(value) || (/ =/.test(operator) && !looksRandom(value, 16)))) return 'harmless';
  return value.length >= (isPassword ? 6 : 12) && mixesLettersAndDigits(value) ? 'likely' : 'harmless';
}

/** `user.password`, `read(file`, `args[1`, `Option<u64>`. */
function isExpression(value: string): boolean {
  return /^[!&*+-]{0,2}[A-Za-z_$][\w$]{0,60}(?:[([<]|(?:[?!]?\.|::|->)[A-Za-z_$#])/.test(value);
}

/** A type or variable made of words, such as `Uint8Array`, `oauth2_token` or `password2`. */
function isIdentifier(value: string): boolean {
  if (/^(?:password|token|secret)\d?$/i.test(value)) return true;
  const words = value.match(/[A-Z]?[a-z]{2,}/g) ?? [];
  return (
    /^[\w$]+$/.test(value) && /[A-Z_]/.test(value) && words.length >= 2 && !looksRandom(value, 20) && /\D$/.test(value)
  );
}
