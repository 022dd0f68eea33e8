import type { Trade } from '../core/workflows.ts';

const CHANGED_TESTS = '"changedTests": [{"name": "an existing test that you changed or removed", "reason": "why"}]';
const FINDINGS =
  '"findings": [{"severity": "critical, blocker or warning", "where": "src/file.ts:12", "text": "what is wrong"}]';

// No template is a valid verdict as it stands, so a prompt that comes back as its own report never passes.
const FIELDS: Record<Trade, (criteria: string[]) => string[]> = {
  planner: () => [
    '"verdict": "READY or BLOCKED"',
    '"criteria": [{"id": "AC-01", "text": "one observable behaviour", "kind": "new or kept"}]',
    '"subtasks": [{"title": "what it builds", "files": ["src/file.ts"], "criteria": ["AC-01"], "after": []}]',
  ],
  validator: () => [
    '"confidence": "a whole number from 1 to 5"',
    '"guards": ["a rule that the developer must follow"]',
    '"questions": ["what a person must decide"]',
  ],
  scout: () => ['"verdict": "COMPLETE or BLOCKED"'],
  builder: (criteria) => [
    '"verdict": "COMPLETE or FAILED"',
    ...(criteria.length > 0 ? mapping(criteria) : []),
    CHANGED_TESTS,
  ],
  reviewer: (criteria) => [
    '"verdict": "APPROVED or REJECTED"',
    ...(criteria.length > 0 ? [`"criteria": {${criteria.map((id) => `"${id}": "met or unmet"`).join(', ')}}`] : []),
    FINDINGS,
  ],
  tester: (criteria) => ['"verdict": "PASS or FAIL"', ...mapping(criteria), CHANGED_TESTS, FINDINGS],
};

export function verdictTemplate(trade: Trade, run: string, criteria: string[]): string {
  return `\`\`\`verdict\n{"run": "${run}",\n ${FIELDS[trade](criteria).join(',\n ')}}\n\`\`\``;
}

function mapping(criteria: string[]): string[] {
  return [
    `"tests": {${criteria.map((id) => `"${id}": ["test name"]`).join(', ')}}`,
    '"manual": {"id of a criterion left out of tests": "why no test can show it"}',
  ];
}
