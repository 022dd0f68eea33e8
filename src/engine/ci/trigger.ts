import * as z from 'zod';
import { InputError } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';

/** Who started the job, and what they asked for. */
export interface Trigger {
  /** The same for every attempt of one workflow run. */
  id: string;
  sender: string;
  issue: number;
  /** The issue as it read when it was labelled. It is never fetched, since its author may have edited it since. */
  labelled?: { url: string; author?: string; title: string; description: string };
  note?: string;
  acceptSecrets?: boolean;
}

const user = z.object({ login: z.string().min(1) });
const text = z
  .string()
  .nullish()
  .transform((given) => (given ?? '').replace(/\r\n?/g, '\n').trim());

const labelSchema = z.object({
  action: z.literal('labeled'),
  sender: user,
  issue: z.object({ number: z.int().positive(), html_url: z.string(), user: user.nullish(), title: text, body: text }),
});

const manualSchema = z.object({
  sender: user,
  inputs: z.object({
    // "07" would be issue 7 in another concurrency group than "7".
    issue: z.string().regex(/^[1-9]\d{0,9}$/, 'expected the bare number of an issue, such as 12'),
    note: text,
    'accept-secrets': z.union([z.boolean(), z.stringbool()]).optional(),
  }),
});

export function readTrigger(): Trigger {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: file, GITHUB_RUN_ID: id } = process.env;
  if (!id || !file || (name !== 'issues' && name !== 'workflow_dispatch')) {
    throw new InputError(
      'This runs in a GitHub Actions job that a label or a manual run has started.',
      '`constellation install ci` writes that workflow.',
    );
  }
  if (name === 'workflow_dispatch') {
    const { sender, inputs } = readEvent(file, manualSchema);
    const note = inputs.note || undefined;
    return { id, sender: sender.login, issue: Number(inputs.issue), note, acceptSecrets: inputs['accept-secrets'] };
  }
  const { sender, issue } = readEvent(file, labelSchema);
  const words = { title: issue.title.replace(/\s+/g, ' '), description: issue.body };
  const labelled = { url: issue.html_url, author: issue.user?.login, ...words };
  return { id, sender: sender.login, issue: issue.number, labelled };
}

function readEvent<Event>(file: string, schema: z.ZodType<Event>): Event {
  try {
    return schema.parse(JSON.parse(readIfPresent(file)?.toString() ?? ''));
  } catch (error) {
    const [fault] = error instanceof z.ZodError ? error.issues : [];
    throw new InputError(
      `The event cannot be used: ${fault ? `${fault.path.join('.')}: ${fault.message}` : `${file} holds no JSON`}.`,
      "Label an issue, or run the workflow with an issue's number.",
    );
  }
}
