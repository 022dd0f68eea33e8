import { type FileChange, readFileAt } from '../git/diffs.ts';
import type { Rig } from './checkout.ts';

const TEST_CONFIGURATION =
  /(^|\/)((vitest|vite|jest|ava|nyc|karma|playwright|babel)\.(config|workspace|setup|conf)\.\w+|\.(mocharc|c8rc|nycrc|taprc|coveragerc|babelrc)(\.\w+)?|mocha\.opts|pytest\.ini|tox\.ini|conftest\.py|sitecustomize\.py|nextest\.toml|\.npmrc|constellation\.json)$|^\.(github\/workflows|constellation)\//;
const LINT_CONFIGURATION =
  /(^|\/)(tsconfig[\w.-]*\.json|eslint\.config\.\w+|\.eslint(rc[\w.]*|ignore)|\.?biome\.jsonc?|\.?ruff\.toml|mypy\.ini|\.flake8|\.golangci\.\w+)$/;
const MIXED = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|pom\.xml|Cargo\.toml|Makefile)$/;
const PACKAGE_KEYS = ['scripts', 'jest', 'jest-junit', 'mocha', 'ava', 'c8', 'nyc', 'tap', 'workspaces'];

/** Changed files that bear on which tests run and how. They are shown to reviewers, not refused. */
export async function changedTestConfiguration(
  rig: Rig,
  base: string,
  commit: string,
  changes: FileChange[],
): Promise<string[]> {
  const { root } = rig.place;
  const { setup, test } = rig.settings;
  const scripts = testParts('package.json', await readFileAt(root, base, 'package.json'));
  const named = new Set(
    [setup, test.command, test.select, ...test.also, testScripts(scripts)].join(' ').split(/[\s"'=;&|]+(?:\.\/)?/),
  );
  const found: string[] = [];
  for (const { path } of changes) {
    if (MIXED.test(path)) {
      const [before, after] = await Promise.all([base, commit].map((version) => readFileAt(root, version, path)));
      if (testParts(path, before ?? null) !== testParts(path, after ?? null)) found.push(path);
    } else if (TEST_CONFIGURATION.test(path) || named.has(path)) found.push(path);
    else if (test.also.length > 0 && LINT_CONFIGURATION.test(path)) found.push(path);
  }
  return found;
}

function testScripts(packageParts: string): string {
  return [...packageParts.matchAll(/"(?:pre|post)?test[^"]*":"((?:[^"\\]|\\.)*)"/g)].map(([, line]) => line).join(' ');
}

/** The parts of a manifest that concern tests, so that a new dependency alone is not reported. */
function testParts(path: string, text: string | null): string {
  if (!path.endsWith('package.json')) {
    const blocks = (text ?? '').split(/^(?=\[|\w[\w-]*:)|(?=<plugin>|<\/plugin>)/m);
    return blocks.filter((block) => /^[^\n]*(test|coverage|check)|surefire|jacoco/i.test(block)).join('');
  }
  try {
    const manifest = JSON.parse(text?.trim() || '{}');
    return JSON.stringify(PACKAGE_KEYS.map((key) => manifest[key]));
  } catch {
    return text ?? '';
  }
}
