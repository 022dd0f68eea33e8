/** Stands where a secret would: a variable, a template slot, a path, a mask or a documentation example. */
export function isPlaceholder(value: string): boolean {
  return (
    /^(?:\$[A-Za-z_{(]|%[\w(]{1,40}[%)]|%s$|[<{[]|#\{|\.{0,2}\/[a-z.]+[/.]|~\/)|\$\{|\{\{|\.{3}|…|\*{3}/.test(value) ||
    /x{6}|example|placeholder|redacted|change[-_]?me|(?:^|[-_])your[-_]|[-_]here$/i.test(value) ||
    !/[\p{L}\d]/u.test(value)
  );
}

/** Typed by a person for a test, however random the rest of it looks. */
export function isMadeUp(value: string): boolean {
  return /test|fake|mock|dummy|sample|invalid|wrong|p[a@4][s$5]{2}w|s[e3]cr[e3]t|abc123|abcdef|123456/i.test(value);
}

/** Generated, not written: words make long runs of one kind of character, and chance makes short ones. */
export function looksRandom(value: string, minLength: number): boolean {
  if (value.length < minLength || /\s/.test(value)) return false;
  const runs = value.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  if (runs.length < 4) return false;
  const meanRun = runs.join('').length / runs.length;
  const numbers = runs.filter((run) => /\d/.test(run)).length;
  const gluedDigits = /[A-Za-z]\d{1,12}[A-Za-z]/.test(value);
  if (gluedDigits && numbers >= 2 && meanRun < (numbers >= 4 ? 4.5 : 3.2)) return true;
  if (value.length >= 20 && meanRun < 5 && (gluedDigits || /[a-z][A-Z]{2}/.test(value)) && lacksVowels(value))
    return true;
  return meanRun < 2.6 && /[a-z][A-Z]{2}/.test(value);
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value);
}

/** About two letters in five are vowels in words, and one in five by chance. */
function lacksVowels(value: string): boolean {
  const letters = value.slice(0, 200).replace(/[^A-Za-z]/g, '');
  return letters.replace(/[^aeiou]/gi, '').length < letters.length * 0.27;
}
