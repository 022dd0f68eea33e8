export const HOSTILE = [
  '@octocat',
  'Fixes #12',
  '![x](https://example.com/x.png)',
  '[x](x)',
  '<img src=x>',
  '<!--',
  'www.example.com',
  'me@example.com',
  '&#x40;octocat',
  '$x$',
  ' | a |\n|---|\n',
  '\n# Title\n',
  '\n```\n',
];

/** What GitHub would act on in a line, once escapes and code spans are taken out as it reads them. */
export function markupIn(line) {
  const bare = line.replace(/\\[^\w\s]|`[^`]+`(?!`)/g, ' ');
  return bare.match(/@\w|#\d|[`[<$]|&#|:\/\/|www\./g) ?? [];
}
