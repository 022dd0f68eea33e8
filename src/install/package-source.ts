import { existsSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import * as z from 'zod';
import { isInside } from '../store/locate.ts';
import { InputError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';

// The name `constellation` on npm is someone else's, so nothing that npm would look up by name is accepted.

const REMOTE = /^(git\+(https|ssh):\/\/|(github|gitlab|bitbucket):|https:\/\/)[\w@:/.%+~#=^-]+$/;
const TARBALL = /^(?:file:)?([\w/.+-]+\.(?:tgz|tar\.gz))$/;
const CREDENTIALS = /https:\/\/[^/]*@/;
const HINT =
  'Pass --package with a git URL (git+https://HOST/PATH.git#COMMIT), the https URL of a tarball, or a tarball in this repository.';

const dependencies = z.object({ constellation: z.string().optional() }).optional();
const manifestSchema = z.object({ dependencies, devDependencies: dependencies });
const lockSchema = z.object({
  packages: z.object({ 'node_modules/constellation': z.object({ resolved: z.string().regex(/^git\+/) }) }),
});

/** What the job hands to `npm install`: the given spec, or else that of the project's own dependency. */
export function packageSource(root: string, given: string | undefined): string {
  const spec = given ?? ownDependency(root);
  if (spec === undefined) throw new InputError('The workflow needs a place to install Constellation from.', HINT);
  if (CREDENTIALS.test(spec))
    throw new InputError('The URL holds credentials, which would be committed with the workflow.', HINT);
  if (REMOTE.test(spec)) return spec;

  const path = TARBALL.exec(spec)?.[1];
  if (!path) {
    throw new InputError(
      `"${spec}"${given ? '' : ' in package.json'} is no git URL or tarball, and the name constellation on npm is another project's.`,
      HINT,
    );
  }
  if (isAbsolute(path) || !isInside(root, join(root, path)) || !existsSync(join(root, path))) {
    throw new InputError(
      `${path} is no file of this repository, so the job would not find it.`,
      'Commit the tarball, and give its path from the root of the repository.',
    );
  }
  return `./${posix.normalize(path)}`;
}

/** The lock file pins a git dependency to its commit. */
function ownDependency(root: string): string | undefined {
  const manifest = readJson(join(root, 'package.json'), manifestSchema);
  const spec = manifest?.devDependencies?.constellation ?? manifest?.dependencies?.constellation;
  const locked = readJson(join(root, 'package-lock.json'), lockSchema)?.packages['node_modules/constellation'];
  return spec && (locked?.resolved ?? spec);
}

function readJson<Content>(file: string, schema: z.ZodType<Content>): Content | undefined {
  try {
    return schema.parse(JSON.parse(String(readIfPresent(file))));
  } catch {
    // A file that is missing or broken names no dependency.
    return undefined;
  }
}
