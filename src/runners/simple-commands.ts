/** A quoted string, an escaped character, a redirection with `&`, the opening of a substitution, or any one character. */
const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|\$\(|./gs;
const SEPARATORS = new Set([';', '&', '|', '\n']);
const LEADING_KEYWORDS = /^(?:(?:if|then|elif|else|fi|while|until|do|done|!|\{|\})(?:\s+|$))+/;

/** The commands that a shell line is made of, since the CLIs match their rules against each of them. */
export function simpleCommands(line: string): string[] {
  const found: string[] = [];
  const enclosing: { before: string; start: number; substitutes: boolean }[] = [];
  let current = '';
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    if (token === '(' || token === '$(') {
      enclosing.push({ before: current, start: index, substitutes: token === '$(' });
      current = '';
    } else if (token === ')' || SEPARATORS.has(token)) {
      found.push(current);
      const outer = token === ')' ? enclosing.pop() : undefined;
      current = outer?.substitutes ? outer.before + line.slice(outer.start, index + 1) : '';
    } else {
      current += token;
      if (token.startsWith('"'))
        for (const [, inner = ''] of token.matchAll(/\$\(([^()]*)\)/g)) found.push(...simpleCommands(inner));
    }
  }
  return [...found, current].map((command) => command.trim().replace(LEADING_KEYWORDS, '')).filter(Boolean);
}
