import assert from 'node:assert/strict';
import { parseCoverage } from '../../src/checks/coverage-report.ts';
import { parseJUnit } from '../../src/checks/junit.ts';
import { newTask } from '../../src/core/task.ts';
import { verdictWord } from '../../src/core/verdict.ts';
import { summary, technicalSpec } from '../../src/reports/excerpts.ts';
import { readVerdict } from '../../src/reports/read-verdict.ts';
import { boardFault } from '../../src/store/validate.ts';
import { InputError } from '../../src/system/errors.ts';
import { planImport } from '../../src/trackers/importing.ts';
import { Notes } from '../../src/trackers/notes.ts';
import { readText } from '../../src/trackers/source.ts';

/** A reader, and samples that all bring bad news. No damage to them may turn that into good news. */
export interface Format {
  /** The news itself stands in «marks». Only a cut reaches it: other damage there could truly make it good. */
  samples: string[];
  /** Words of the format, to insert. None of them says that anything passed. */
  words: string[];
  /** Whether the text is taken for a pass. Throws where it is refused. */
  passes(text: string): boolean;
  isRefusal(error: unknown): boolean;
}

const NOW = '2026-01-01T00:00:00.000Z';
const place = { root: '/shop', reportPath: 'report', exists: (path: string): boolean => path === 'src/a.js' };
const block = (content: object): string => `\`\`\`verdict\n${JSON.stringify(content, null, 1)}\n\`\`\`\n`;
const approval = { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } };
const issue = (id: string, more = {}): string => JSON.stringify({ id, title: 'Open', status: 'open', ...more });
const draft = { title: 'Open', description: '', priority: 'low', workflow: 'quick' } as const;

export const FORMATS: Record<string, Format> = {
  reports: {
    samples: [
      `## Summary\n\nNot APPROVED.\n\n${block({ ...approval, verdict: 'REJECTED' })}`,
      `«${block({ run: 'TASK-001.r1', ...approval })}»\nBut now:\n\n${block({ run: 'TASK-001.r2', verdict: 'REJECTED' })}`,
      block({ verdict: 'APPROVED', criteria: { 'AC-01': '«unmet»' } }),
      '# Technical Spec\n\n~~~yaml\nverdict: REJECTED\nfindings:\n  - {severity: blocker, text: No}\n~~~\n',
    ],
    words: ['```', '```verdict\n', '~~~', '> ', '# ', '- ', '&a ', '*a', '!!omap ', '? ', '<!-- PASS-THROUGH -->'],
    passes(text) {
      summary(text);
      technicalSpec(text);
      const reading = readVerdict(text, {
        task: 'TASK-001',
        run: 'TASK-001.r2',
        trade: 'reviewer',
        criteria: ['AC-01'],
      });
      if ('error' in reading) throw new InputError(reading.error, '');
      return verdictWord(reading.verdict) === 'APPROVED';
    },
    isRefusal: (error) => error instanceof InputError,
  },
  JUnit: {
    samples: [
      '<?xml version="1.0"?>\n<testsuites><testsuite name="a"><testcase name="ok" file="src/a.js"/>\n«<testcase name="bad" classname="src.a"><failure message="no">»at src/a.js:1«</failure></testcase>»</testsuite></testsuites>\n',
      '<testsuite name="pytest"><testcase classname="src.a.TestA" name="ok"/>«<testcase name="bad"><error>»<![CDATA[no]]>«</error></testcase>»<testcase name="later"><skipped/></testcase></testsuite>',
    ],
    words: [
      '<testsuite>',
      '</testsuite>',
      '<testcase name="x"/>',
      '<!--',
      '<![CDATA[',
      '&#27;[',
      '&x;',
      '<!DOCTYPE a [',
    ],
    passes: (text) => parseJUnit(text, place).every(({ status }) => status !== 'failed'),
    isRefusal: (error) => String(error).startsWith('Error: The JUnit report'),
  },
  coverage: {
    samples: [
      'TN:\nSF:src/a.js\n«DA:1,4\nDA:2,0\n»LF:2\nend_of_record\n',
      'mode: set\nexample.com/m/src/a.js«:1.1,1.9 1 1\n»example.com/m/src/a.js«:2.1,3.9 1 0\n»',
      '<report><package name=""><sourcefile name="a.js">«<line nr="1" ci="3"/><line nr="2" ci="0"/>»</sourcefile></package></report>',
    ],
    words: ['SF:', 'DA:', 'end_of_record\n', 'mode:', '<group>', '../', 'a/', 'x.go:5.1,999999.1 1 0\n'],
    passes: (text) => (parseCoverage(text, place)['src/a.js']?.[2] ?? 0) > 0,
    isRefusal: (error) => String(error).startsWith('Error: The coverage report'),
  },
  imports: {
    samples: [
      `${issue('a-1')}\n${issue('a-1.1', { dependencies: [{ depends_on_id: 'a-2', type: 'blocks' }] })}\n${issue('a-2', { _type: 'issue' })}\n`,
      JSON.stringify({
        master: { tasks: [{ id: 1, title: 'Open', subtasks: [{ id: 1, title: 'Part', dependencies: [2] }] }] },
      }),
      '---\nid: task-1\ntitle: Open\nassignee: @me\ndependencies: [task-2]\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 Works\n<!-- AC:END -->\n',
      JSON.stringify({ version: 1, tasks: [newTask('TASK-001', { ...draft, criteria: ['Works'] }, NOW)] }),
    ],
    words: ['"__proto__":', '"x":[', 'null', '1e999', '---\n', '&a ', '*a', '- ', '<!-- AC:BEGIN -->', '\\u0000', '.1'],
    passes(text) {
      const notes = new Notes();
      const { changed } = planImport(readText(text, 'source', notes), { tasks: [], lastNumber: 0, now: NOW, notes });
      assert.equal(boardFault(JSON.parse(JSON.stringify({ version: 1, tasks: changed }))), null);
      return changed.some((task) => [task, ...task.subtasks].some(({ state }) => state === 'done'));
    },
    isRefusal: (error) => error instanceof InputError,
  },
};
