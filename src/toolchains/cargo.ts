import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Detection, MissingTool } from './detection.ts';
import type { Folder } from './folder.ts';
import { inSequence, isOnPath } from './shell.ts';

// nextest writes JUnit only when a configuration file asks for it. A tool's file adds to the project's own.
const WRITE_CONFIG = String.raw`mkdir -p target && printf '[profile.default.junit]\npath = "junit.xml"\n' > target/junit.toml`;
const FLAGS = '--workspace --no-fail-fast --tool-config-file "constellation:$PWD/target/junit.toml"';
// Reported in a step of its own, which a failing test does not prevent.
const REPORT_COVERAGE = 'code=$?; cargo llvm-cov report --lcov --output-path target/lcov.info; exit $code';

/** There is no `select`: unit tests live in the source files, and compiling is most of the cost. */
export function detectCargo(project: Folder): Detection | null {
  if (!project.has('Cargo.toml')) return null;
  const hasCoverage = hasSubcommand('cargo-llvm-cov');
  const hasLibrary = project.files(3).some((path) => /(?:^|\/)src\/lib\.rs$/.test(path));
  const missing: MissingTool[] = [];
  if (!hasSubcommand('cargo-nextest')) {
    missing.push({ what: 'cargo-nextest (JUnit reports)', install: 'cargo install --locked cargo-nextest' });
  }
  if (!hasCoverage) {
    const install = 'rustup component add llvm-tools && cargo install --locked cargo-llvm-cov';
    missing.push({ what: 'cargo-llvm-cov (coverage)', install });
  }
  const measured = `cargo llvm-cov clean --workspace && cargo llvm-cov nextest --no-report ${FLAGS}; ${REPORT_COVERAGE}`;
  return {
    name: 'cargo',
    test: {
      command: inSequence(WRITE_CONFIG, hasCoverage ? measured : `cargo nextest run ${FLAGS}`),
      junit: 'target/nextest/default/junit.xml',
      ...(hasCoverage && { lcov: 'target/lcov.info' }),
      // nextest does not run documentation tests.
      ...(hasLibrary && { also: ['cargo test --workspace --doc'] }),
    },
    missing,
  };
}

function hasSubcommand(program: string): boolean {
  return isOnPath(program) || existsSync(join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'bin', program));
}
