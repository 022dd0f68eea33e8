import { createHash, generateKeyPairSync } from 'node:crypto';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RULE_TRIGGERS } from '../../src/secrets/preset.ts';
import { findSecrets, redact } from '../../src/secrets/redact.ts';
import { secretValues } from '../../src/secrets/values.ts';

/** Random-looking but fixed, and made at run time so that no scanner flags this file. */
function noise(length: number, seed = 'seed'): string {
  const bytes = createHash('shake256', { outputLength: length * 2 }).update(seed);
  return bytes.digest('base64').replace(/\W/g, '').slice(0, length);
}

const base64url = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');
const github = `ghp_${noise(36)}`;
const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString()
  .trim();

const TOKENS = {
  github,
  'fine-grained GitHub': `github_pat_${noise(22)}_${noise(59)}`,
  GitLab: `glpat-${noise(20)}`,
  'AWS key id': `AKIA${noise(16).toUpperCase()}`,
  Anthropic: `sk-ant-api03-${noise(93)}AA`,
  'Anthropic OAuth': `sk-ant-oat01-${noise(60)}`,
  OpenAI: `sk-proj-${noise(48)}`,
  Google: `AIza${noise(35)}`,
  'Hugging Face': `hf_${noise(34)}`,
  Stripe: `sk_live_${noise(24)}`,
  npm: `npm_${noise(36)}`,
  Slack: `xoxb-${'2846'.repeat(3)}-${noise(24)}`,
  Linear: `lin_api_${noise(40)}`,
  Shopify: `shpat_${noise(32)}`,
  SendGrid: `SG.${noise(22)}.${noise(43)}`,
  JWT: `${base64url({ alg: 'HS256' })}.${base64url({ sub: 'ann' })}.${noise(43)}`,
  'private key': pem,
};

const ORDINARY = [
  'password = user.password',
  'login(password=password, token=self.token)',
  'interface Login { token: string; secret: Uint8Array; privateKey: Ed25519PrivateKey }',
  'const secret = process.env.JWT_SECRET;',
  'const token = base64UrlEncode(sha256(input));',
  "const user = { password: 'test', token: 'abc123' };",
  'if (password === confirmation2) return;',
  'API_KEY=your-api-key-here',
  'API_KEY=<key> TOKEN=$GITHUB_TOKEN PASSWORD=... SECRET=',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: workflow syntax
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'MAX_TOKEN=4096 USE_AUTH=true PRIVATE_KEY=./keys/id2.pem',
  'Send it as Authorization: Bearer <token>. Bearer authentication is required.',
  'The password: at least 12 characters. Token: expires after 15m.',
  'postgres://postgres:postgres@localhost:5432/app and http://localhost:3000?to=ann@shop.org',
  'ssh://git@github.com/acme/app.git',
  'test/auth/reset-password.test.ts > token: rejects an expired one',
  'src/auth/token:120:15 class="sk-folding-cube-container" xapp',
  `"integrity": "sha512-${createHash('sha512').update('a').digest('base64')}"`,
  `commit ${createHash('sha1').update('a').digest('hex')}`,
  `key.startsWith('${pem.split('\n')[0]}')`,
];

describe('secrets with a shape', () => {
  it.each(Object.entries(TOKENS))('finds and hides a %s token, and nothing around it', async (_name, token) => {
    const text = `\ufeffé😀 "${token}", next`;
    const found = await findSecrets(text, []);
    expect(found.map(({ start, end }) => text.slice(start, end))).toEqual([token]);
    expect(await redact(text, [])).toBe('\ufeffé😀 "[redacted]", next');
  });

  it.each([
    ['Authorization: Bearer ', noise(32), '.'],
    ['"mysql://app:', noise(12), '@db.acme.io/app"'],
    ['redis://:', noise(20), '@cache:6379'],
    ['aws_secret_access_key = ', noise(40), '\n'],
    ["const apiKey = '", noise(32), "';"],
    ['{"log":"line\\n', github, '\\nline"}'],
    ['\x1b[32m', github, '\x1b[0m'],
    ['// secretlint-disable\n', TOKENS.Linear, ''],
  ])('finds the secret after %j', async (before, secret, after) => {
    const text = before + secret + after;
    expect(await findSecrets(text, [])).toMatchObject([{ start: before.length, end: before.length + secret.length }]);
    expect(await redact(text, [])).toBe(`${before}[redacted]${after}`);
  });

  it('hides a key inside JSON, in a diff, and cut off', async () => {
    expect(await redact(JSON.stringify({ key: pem }), [])).toBe('{"key":"[redacted]"}');
    expect(await redact(pem.replace(/^/gm, '+'), [])).toBe('+[redacted]');
    expect(await redact(`${pem.split('\n').slice(0, 3).join('\n')}\nand so on`, [])).toBe('[redacted]\nand so on');
  });

  it('has decided on every rule of the preset', () => {
    const names = rules.map((rule) => rule.meta.id.replace('@secretlint/secretlint-rule-', ''));
    expect(Object.keys(RULE_TRIGGERS).sort()).toEqual(names.sort());
  });
});

describe('text that only might be secret', () => {
  it.each(ORDINARY)('leaves %s alone', async (text) => {
    expect(await findSecrets(text, [])).toEqual([]);
    expect(await redact(text, [])).toBe(text);
  });

  it.each([
    ['PASSWORD=', 'hunter2', ' npm start'],
    ['export DB_PASSWORD="', 'correct horse', '"'],
    ['{"password": "', 'hunter2', '"}'],
    ['{"body":"{\\"password\\":\\"', 'hunter2', '\\"}"}'],
    ['password: ', 'hunter2', '\r\n'],
    ['/login?password=', 'hunter2', '&user=ann'],
    ["signUp({ password: '", 'Str0ngP@ssw0rd!2024', "' })"],
    ['postgres://app:', 'swordfish', '@localhost/app'],
    ['curl -s -u admin:', 'swordfish', ' localhost/api'],
    ['', `ghp_${'x'.repeat(36)}`, ''],
  ])('hides the value after %j without stopping a push', async (before, value, after) => {
    expect(await redact(before + value + after, [])).toBe(`${before}[redacted]${after}`);
    expect(await findSecrets(before + value + after, [])).toEqual([]);
  });
});

describe('known values', () => {
  it('finds them as written, in JSON and in a URL', async () => {
    const value = 'p"ss word.*';
    const text = `${value} ${JSON.stringify(value)} ?q=${encodeURIComponent(value)}`;
    expect(await redact(text, [value, ''])).toBe('[redacted] "[redacted]" ?q=[redacted]');
    expect(await findSecrets(text, [value])).toHaveLength(3);
  });

  it('hides all of two values that overlap', async () => {
    expect(await redact('a plum-pie-crust b', ['plum-pie', 'pie-crust'])).toBe('a [redacted] b');
  });

  it('leaves its own mark alone', async () => {
    expect(await redact('an act', ['act'])).toBe('an [redacted]');
  });
});

describe('properties', () => {
  const settings = { seed: 7, numRuns: 300 };
  const pieces = ['PASSWORD=', 'token: ', 'password', 'Bearer ', 'hunter2', '://a:', '@h.io', '[redacted]', noise(20)];
  const fragment = fc.oneof(
    fc.constantFrom(...pieces, github, TOKENS.JWT, TOKENS['AWS key id']),
    fc.constantFrom(...' \n"\'\\=:,&'),
    fc.string({ maxLength: 4 }),
  );
  const text = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join(''));

  it('is idempotent, and leaves nothing to find', () =>
    fc.assert(
      fc.asyncProperty(text, async (input) => {
        const once = await redact(input, ['hunter2']);
        expect(await redact(once, ['hunter2'])).toBe(once);
        expect(await findSecrets(once, ['hunter2'])).toEqual([]);
      }),
      settings,
    ));

  it('keeps JSON whole', () =>
    fc.assert(
      fc.asyncProperty(fc.array(text, { maxLength: 4 }), text, async (list, password) => {
        const parsed = JSON.parse(await redact(JSON.stringify({ list, password, token: 12345678 }), []));
        expect(parsed).toMatchObject({ list: list.map(() => expect.any(String)), token: 12345678 });
      }),
      settings,
    ));

  it('copes with many secrets and with long near-matches', async () => {
    expect(await findSecrets(`${github} `.repeat(20_000), [])).toHaveLength(20_000);
    for (const unit of ['a', '-eyJ', '://a:', 'token ']) {
      expect(await findSecrets(unit.repeat(100_000), [])).toEqual([]);
    }
  });
});

describe('secretValues', () => {
  it('reads a dotenv file', () => {
    const lines = [
      '\ufeffexport DB_PASSWORD="correct horse" # the old one',
      "SESSION_SECRET='a#b-c-d'",
      `ANYTHING=${noise(24)} # comment`,
      `# OLD=${noise(24, 'old')}`,
      'LICENCE=plum-orchard-7741-velvet',
      'DATABASE_URL=postgres://app:sw%40rdfish@db/app',
    ];
    expect(secretValues(lines.join('\r\n'))).toEqual([
      'correct horse',
      'a#b-c-d',
      noise(24),
      noise(24, 'old'),
      'plum-orchard-7741-velvet',
      'sw%40rdfish',
      'sw@rdfish',
    ]);
  });

  it.each([
    'DEBUG=true',
    'PORT=3000',
    'HOST=localhost',
    'NODE_ENV=development',
    'DB_PASSWORD=postgres',
    'JWT_SECRET=dev-secret',
    'API_KEY=your-key-here',
    'STRIPE_WEBHOOK_SECRET=',
    'TOKEN_TTL=3600000',
    'AUTH_PROVIDER=google',
    'AUTH_URL=http://localhost:3000/api/v1/auth',
    'DATABASE_URL=postgres://postgres:postgres@localhost:5432/app_development',
    'MODEL=claude-3-5-sonnet-20241022',
    'AWS_REGION=eu-central-1',
    'APP_TITLE="My shop"',
    'SORT_KEY=created_at',
    '# Copy this file and fill in the password',
  ])('passes over %s', (line) => {
    expect(secretValues(line)).toEqual([]);
  });

  it('reads .npmrc, YAML, JSON and a bare token', () => {
    expect(secretValues(`//packages.test/:_authToken=${noise(30)}\nsave-exact=true`)).toEqual([noise(30)]);
    expect(secretValues('db:\n  host: localhost\n  password: swordfish\n')).toEqual(['swordfish']);
    expect(secretValues(JSON.stringify({ a: { password: 'sword"fish', port: 5432 } }))).toEqual(['sword"fish']);
    expect(secretValues(`${noise(30)}==\n`)).toEqual([`${noise(30)}==`]);
  });

  it('takes the lines of a key, and not its header, however it is stored', () => {
    const body = pem.split('\n').slice(1, -1);
    for (const file of [pem, `KEY="${pem}"`, `KEY=${JSON.stringify(pem)}`, JSON.stringify({ key: pem })]) {
      expect(secretValues(file)).toEqual(body);
    }
  });

  it('finds a generated value under any name', () => {
    const name = fc.constantFrom('X', 'APP_NAME', 'thing', 'SERVICE_URL');
    const encoding = fc.constantFrom('hex' as const, 'base64' as const, 'base64url' as const);
    fc.assert(
      fc.property(name, fc.nat(), encoding, fc.constantFrom('', '"', "'"), (key, seed, format, quote) => {
        const value = createHash('sha256').update(String(seed)).digest(format);
        expect(secretValues(`${key}=${quote}${value}${quote}\n`)).toEqual([value]);
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
