import { posix } from 'node:path';
import type { Detection } from './detection.ts';
import type { Folder } from './folder.ts';
import { quote } from './shell.ts';

// `go run` with a version builds the reporter on first use and leaves go.mod alone.
const GOTESTSUM = 'go run gotest.tools/gotestsum@v1.13.0 --junitfile junit.xml -- -count=1';
// Go runs packages, not files.
const PACKAGES_OF_FILES = `$(for file in {files}; do echo "./$(dirname "$file")"; done | sed 's|/testdata.*||' | sort -u)`;

export function detectGo(project: Folder): Detection | null {
  if (!project.has('go.mod') && !project.commits('go.work')) return null;
  const patterns = modulesOf(project).map((folder) => quote(`./${posix.join(folder, '...')}`));
  return {
    name: 'go',
    test: {
      command: `${GOTESTSUM} -coverprofile=coverage.out -coverpkg=${patterns.join(',')} ${patterns.join(' ')}`,
      junit: 'junit.xml',
      lcov: 'coverage.out',
      select: `${GOTESTSUM} ${PACKAGES_OF_FILES}`,
    },
    missing: [],
  };
}

function modulesOf(project: Folder): string[] {
  const workspace = project.commits('go.work') ? project.read('go.work') : '';
  const used = [...workspace.matchAll(/^\s*(?:use\s+)?(\.(?:\/\S*)?)\s*(?:\/\/.*)?$/gm)].map(
    (match) => match[1] ?? '.',
  );
  return used.length > 0 ? used : ['.'];
}
