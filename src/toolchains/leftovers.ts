import { existsSync } from 'node:fs';
import { join } from 'node:path';

const CACHES =
  /(^|\/)(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.[tn]ox|\.venv|[^/]+\.egg-info|\.nyc_output|\.yarn\/unplugged)\/|(^|\/)(\.coverage|\.eslintcache|\.yarn\/install-state\.gz|[^/]+\.(profraw|tsbuildinfo))$/;

/** Output with a name that a project might use for its own files, and the manifests that give it away. */
const BESIDE_MANIFEST: [output: RegExp, manifests: string[]][] = [
  [/(?<=^|\/)target\//g, ['Cargo.toml', 'pom.xml']],
  [
    /(?<=^|\/)coverage\/(tmp\/|lcov-report\/|(lcov\.info|(clover|cobertura-coverage)\.xml|coverage-(final|summary)\.json|(base|prettify)\.css|(block-navigation|prettify|sorter)\.js|(favicon|sort-arrow-sprite)\.png|(.*\/)?(index|[^/]+\.\w+)\.html)$)/g,
    ['package.json'],
  ],
  [
    /(?<=^|\/)(htmlcov\/|(coverage\.(xml|json|lcov)|\.coverage\.[^/]+)$)/g,
    ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini'],
  ],
  [/(?<=^|\/)((c|cover|coverage)\.out|cover(age)?\.html|coverage\.txt)$/g, ['go.mod']],
];

/** Whether a new file is what running the tests leaves behind. Nobody means to commit that, whatever `.gitignore` says. */
export function isLeftover(folder: string, path: string): boolean {
  return (
    CACHES.test(path) ||
    BESIDE_MANIFEST.some(([output, manifests]) =>
      [...path.matchAll(output)].some(({ index }) =>
        manifests.some((name) => existsSync(join(folder, path.slice(0, index), name))),
      ),
    )
  );
}
