import type { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { isPlaceholder } from './looks.ts';
import type { Hit } from './patterns.ts';

type Rule = (typeof rules)[number];

/** For each rule of the preset, text that it cannot match without. Most texts have none, and never load secretlint. */
export const RULE_TRIGGERS: Record<string, RegExp | null> = {
  '1password': /ops_ey/,
  anthropic: /sk-ant-api/,
  github: /gh[pousr]_|github_pat_/,
  linear: /lin_api_/,
  npm: /npm_\w{36}/,
  openai: /T3BlbkFJ/,
  privatekey: /PRIVATE KEY/,
  sendgrid: /SG\.\w{22}\./,
  shopify: /shp(?:pa|ca|at|ss)_/,
  slack: /xox[bpaor]-|xapp-|hooks\.slack\.com/i,
  // Our own patterns stand in for these: their ranges miss the end of the secret, or take the quote after a URL.
  aws: null,
  basicauth: null,
  'database-connection-string': null,
  // Reads files from disk; the key in a service account's JSON is found as a private key.
  gcp: null,
  // Would let a comment in the text turn the scan off.
  'filter-comments': null,
};

/** What secretlint's recommended rules find in `text`. */
export async function presetHits(text: string): Promise<Hit[]> {
  const triggered = Object.keys(RULE_TRIGGERS).filter((name) => RULE_TRIGGERS[name]?.test(text));
  if (triggered.length === 0) return [];
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const hits: Hit[] = [];
  const chosen = preset.rules
    .filter((rule) => triggered.includes(shortName(rule)))
    .map((rule) => ({
      id: rule.meta.id,
      rule: reportingTo(rule, (start, end) => {
        hits.push({ start, end, kind: `${shortName(rule)} secret`, sure: isFilledIn(text.slice(start, end)) });
      }),
    }));
  await lintSource({
    source: { content: text, filePath: 'text.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: chosen }, noPhysicFilePath: true },
  });
  return hits;
}

function shortName(rule: Rule): string {
  return rule.meta.id.replace('@secretlint/secretlint-rule-', '');
}

/** Takes a rule's reports directly, since secretlint compares each of them with every other. */
function reportingTo(rule: Rule, report: (start: number, end: number) => void): Rule {
  return {
    ...rule,
    create: (context, options) => rule.create({ ...context, report: ({ range }) => report(...range) }, options),
  };
}

/** Slack's rule also matches the likes of `xoxb-test-token`. */
function isFilledIn(match: string): boolean {
  return /\w{16}/.test(match) && !isPlaceholder(match);
}
