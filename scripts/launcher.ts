import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// The installed bin. It loads the bundle's chunks with V8's compiled code from their first run, which Node 20
// cannot do by itself. A chunk's name holds a hash of its content, so no cached code is ever stale.

declare const ENTRY_CHUNK: string;

const cache = join(__dirname, '.cache', `${process.version}-${process.arch}`);
const loaded = new Map<string, { exports: unknown }>();
const uncached = new Map<string, Script>();

process.once('exit', saveCompiledCode);
load(ENTRY_CHUNK);

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const filename = join(__dirname, name);
  const cachedData = compiledCode(name);
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(name, script);
  script.runInThisContext()(chunk.exports, load, chunk, filename, __dirname);
  return chunk.exports;
}

function compiledCode(name: string): Buffer | undefined {
  try {
    return readFileSync(join(cache, name));
  } catch {
    return undefined;
  }
}

function saveCompiledCode(): void {
  try {
    for (const [name, script] of uncached) {
      mkdirSync(cache, { recursive: true });
      const temp = join(cache, `${name}.${process.pid}`);
      writeFileSync(temp, script.createCachedData(), { flush: true });
      renameSync(temp, join(cache, name));
    }
  } catch {
    // An installation that we may not write to is only slower.
  }
}
