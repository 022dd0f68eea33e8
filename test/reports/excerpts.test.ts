import { describe, expect, test } from 'vitest';
import { shorten, summary, technicalSpec, withDraft } from '../../src/reports/excerpts.ts';

const BLOCK = '```verdict\n{"verdict": "READY"}\n```';
const FILLER = 'Thinking aloud, at length.\n'.repeat(200);

describe('the Technical Spec', () => {
  test.each([
    '## Technical Spec',
    '# TECHNICAL SPECIFICATION',
    '### 2. Technical spec ###',
    '## 🔧 **Technical Spec**',
    '## Part 2: Technical Spec',
    '## Revised Technical Spec',
    '## Tech Spec',
    '##Technical Spec',
    'Technical Spec\n--------------',
    'Technical Spec\n===',
    '**Technical Spec**',
    '**Technical Spec:**',
    '2. __Technical Spec__:',
    'Technical Spec:',
  ])('is found under %j', (heading) => {
    expect(technicalSpec(`My reasoning.\n\n${heading}\n\nAdd greet().\n\n${BLOCK}\nBye.`)).toBe('Add greet().');
  });

  test.each(['## Technical Spec', '**Technical Spec**'])(
    'under %s holds deeper headings, labels and code',
    (heading) => {
      const spec = '### Files\n**Interfaces**\n```sh\n# a comment\n```\nMore.';
      expect(technicalSpec(`# Plan\n${heading}\n${spec}\n## Risks\nNone.`)).toBe(spec);
    },
  );

  test('ends at the next bold key section', () => {
    expect(technicalSpec('**Technical Spec**\nAdd greet().\n**Acceptance Criteria**\n- greets')).toBe('Add greet().');
  });

  test('is found with CRLF, and in an answer that is fenced whole', () => {
    expect(technicalSpec(`\`\`\`markdown\r\n## Technical Spec\r\nA\r\nB\r\n${BLOCK}\r\n\`\`\``)).toBe('A\nB');
  });

  test.each([
    ['named in prose', 'The technical spec follows soon.\nAdd greet().'],
    ['in a code sample', 'See:\n```\n## Technical Spec\nAdd greet().\n```'],
    ['empty', `## Technical Spec\n\n## Notes\nSome.`],
    ['only a rule and the block', `## Technical Spec\n\n***\n\n${BLOCK}`],
  ])('is missing where it is %s', (_, report) => {
    expect(technicalSpec(report)).toBe('');
  });
});

test('the summary is its section, or else the first paragraph', () => {
  expect(summary(`Hello.\n## Summary\nAdds greet().\n## Tests\nRan.\n${BLOCK}`)).toBe('Adds greet().');
  expect(summary(`# Report\n\nAdds greet().\n\nRan the tests.\n${BLOCK}`)).toBe('Adds greet().');
  expect(summary(BLOCK)).toBe('');
});

describe('shortening', () => {
  test('leaves 1,500 characters alone', () => {
    expect(shorten('a'.repeat(1500), 'whole.md')).toBe('a'.repeat(1500));
  });

  test('keeps the opening and whatever must stay whole, and names the whole report', () => {
    const kept = [
      `## Acceptance Criteria\n${'- greets\n'.repeat(300)}`,
      `## Technical Spec\n### Files\n${'- a.ts\n'.repeat(300)}`,
      `<!-- PASS-THROUGH -->\n${'Mind this.\n'.repeat(300)}<!-- /PASS-THROUGH -->`,
      BLOCK,
    ];
    const short = shorten(`Opening.\n${kept.map((part) => `## Notes\n${FILLER}${part}\n`).join('')}`, '/x/whole.md');
    for (const part of kept) expect(short).toContain(part);
    expect(short).toMatch(/^Opening\..*\/x\/whole\.md\]$/s);
    expect(short.length).toBeLessThan(kept.join('').length + 1600);
  });

  test('keeps everything after a mark that is never closed', () => {
    expect(shorten(`${FILLER}<!--pass-through-->\n${FILLER}The end.`, 'whole.md')).toContain(`${FILLER}The end.`);
  });

  test("keeps the run's own block, not one that it quotes later", () => {
    const short = shorten(`${FILLER}${BLOCK}\n\`\`\`verdict\n{"run": "r1"}\n\`\`\``, 'whole.md', 'TASK-001.r2');
    expect(short).toContain(BLOCK);
    expect(short).not.toContain('"r1"');
  });

  test('cuts one long line between characters', () => {
    expect(shorten(`a${'😀'.repeat(2000)}`, 'whole.md')).toMatch(/^a(😀){749}\[…\]/u);
  });
});

describe('a block that was sent alone', () => {
  test.each([
    ['no block', ''],
    ['a broken block', '```verdict\n{oops}\n```'],
    ['a cut-off block', '```verdict\n{"verd'],
  ])('gets back the prose of a draft with %s', (_, ending) => {
    expect(withDraft(BLOCK, `Adds greet().\n\n${ending}`)).toBe(`Adds greet().\n\n${BLOCK}`);
  });

  test("gets back the draft's spec, however long its apology", () => {
    const whole = withDraft(`## Sorry\n${FILLER}${BLOCK}`, '## Technical Spec\nAdd greet().');
    expect(technicalSpec(whole)).toBe('Add greet().');
  });

  test.each([
    ['with a spec of its own', `## Technical Spec\nNew.\n${BLOCK}`, `## Technical Spec\n${FILLER}`],
    ['that is a whole report', `${'Adds greet(). '.repeat(30)}\n${BLOCK}`, FILLER],
    ['with no draft', BLOCK, undefined],
  ])('is not an answer %s', (_, report, draft) => {
    expect(withDraft(report, draft)).toBe(report);
  });
});
