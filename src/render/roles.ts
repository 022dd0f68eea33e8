import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Agent, MODELS, type Model } from '../core/vocabulary.ts';
import { errorMessage, InputError } from '../system/errors.ts';
import { decodeText } from '../system/files.ts';
import { splitFrontMatter } from '../system/front-matter.ts';
import { packageFile } from '../system/installation.ts';

export interface Role {
  model: Model;
  instructions: string;
}

const frontMatter = z.object({ model: z.string().toLowerCase().pipe(z.enum(MODELS)).optional() });

/** The repository's own role file takes the place of ours; what it leaves out, model or text, stays as ours has it. */
export function readRole(root: string, agent: Agent): Role {
  const shipped = readRoleFile(packageFile('references', `${agent}.md`));
  const override = join(root, '.constellation', 'roles', `${agent}.md`);
  const own = existsSync(override) ? readRoleFile(override) : shipped;
  return { model: own.model ?? shipped.model ?? 'default', instructions: own.instructions || shipped.instructions };
}

function readRoleFile(file: string): { model?: Model; instructions: string } {
  try {
    const { data, content } = splitFrontMatter(decodeText(readFileSync(file)).replace(/\r\n?/g, '\n').trimStart());
    return { ...frontMatter.parse(data), instructions: content.trim() };
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? `its front matter must be YAML, with a model of ${MODELS.join(', ')} or none`
        : errorMessage(error).split('\n')[0];
    throw new InputError(
      `The role file ${file} cannot be read: ${cause}.`,
      'Correct it, or remove it to use the built-in role.',
    );
  }
}
