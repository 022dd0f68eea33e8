import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const CART = `export function total(items) {
  const cents = items.reduce((sum, item) => sum + item.cents * item.count, 0);
  return cents >= 5000 ? cents : cents + 499;
}
`;

export const CART_TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds shipping to a small order', () => {
  assert.equal(total([{ cents: 1000, count: 2 }]), 2499);
});

test('ships free from 50.00', () => {
  assert.equal(total([{ cents: 2500, count: 2 }]), 5000);
});
`;

/** A small shop in a new git repository, inside a temporary folder of its own. */
export function makeExample(moreFiles: Record<string, string> = {}): string {
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), 'constellation-'))), 'shop');
  const manifest = { name: 'shop', private: true, type: 'module', scripts: { test: 'node --test' } };
  writeFiles(root, {
    'package.json': JSON.stringify(manifest, null, 2),
    'src/cart.js': CART,
    'test/cart.test.js': CART_TESTS,
    ...moreFiles,
  });
  const identity = [
    '-c',
    'user.name=Example',
    '-c',
    'user.email=example@example.invalid',
    '-c',
    'commit.gpgSign=false',
  ];
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    [...identity, 'commit', '--quiet', '--no-verify', '-m', 'Total a cart'],
  ]) {
    execFileSync('git', args, { cwd: root, stdio: 'pipe' });
  }
  return root;
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
