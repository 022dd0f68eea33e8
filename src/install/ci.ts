import * as z from 'zod';
import { chooseRunner } from '../runners/choose.ts';
import { readSettings } from '../store/settings.ts';
import { InputError } from '../system/errors.ts';
import type { Change, Draft } from './editing/draft.ts';
import { readOwnedFile, removeOwnedFile, writeOwnedFile } from './editing/owned-file.ts';
import { packageSource } from './package-source.ts';
import { renderWorkflow, STATE_KEY, secretsFor, WORKFLOW_FILE } from './workflow.ts';

interface Installed extends Change {
  /** What is left for a person to do. */
  next: string[];
}

const OPTIONS_LINE = /^# Options: (.*)$/m;

// These go into the workflow's text, so none may hold what YAML or an expression would act on.
const optionsSchema = z.object({
  runner: z
    .string()
    .regex(/^\w[\w.-]*$/, 'expected letters, digits, ".", "-" or "_"')
    .optional(),
  label: z
    .string()
    .regex(/^[^\p{Cc}\p{Zl}\p{Zp}{}]{1,50}$/u, 'expected one line of at most 50 characters, without braces')
    .optional(),
  package: z.string().optional(),
  secret: z
    .array(z.string().regex(/^(?!GITHUB_|GH_TOKEN$)[A-Z_][A-Z\d_]*$/, 'expected a name of your own, like MY_KEY'))
    .optional(),
});

export type CiOptions = z.infer<typeof optionsSchema>;

/** Options that are left out stay as the last install had them. */
export function installCi(draft: Draft, given: CiOptions): Installed {
  const { place } = draft;
  const { data: options, error } = optionsSchema.safeParse({ ...earlierOptions(draft), ...given });
  if (!options) {
    const faults = error.issues.map(({ path, message }) => `--${String(path[0])}: ${message}.`);
    throw new InputError(faults.join(' '), 'See `constellation install --help`.');
  }
  const { runner = 'claude', label = 'constellation' } = options;
  chooseRunner(runner, readSettings(place).runners);
  const source = packageSource(place.root, options.package);
  const secrets = [...new Set(options.secret ?? secretsFor(runner))].filter((name) => name !== STATE_KEY);
  const workflow = renderWorkflow({ runner, label, source, secrets });
  const content = `# Options: ${JSON.stringify({ runner, label, package: options.package, secret: options.secret })}\n${workflow}`;
  const next = [
    `Make the key that encrypts the saved state, and keep it: \`openssl rand -hex 32\`, then \`gh secret set ${STATE_KEY}\`.`,
    ...secrets.map((name) => `Give the runner its key: \`gh secret set ${name}\`.`),
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General.',
    `Commit ${WORKFLOW_FILE} and constellation.json to the default branch, then label an issue "${label}".`,
  ];
  writeOwnedFile(draft, WORKFLOW_FILE, content);
  return { ...draft.changeOf(WORKFLOW_FILE), next };
}

export function uninstallCi(draft: Draft): Change {
  removeOwnedFile(draft, WORKFLOW_FILE);
  return draft.changeOf(WORKFLOW_FILE);
}

function earlierOptions(draft: Draft): CiOptions {
  try {
    return optionsSchema.parse(JSON.parse(OPTIONS_LINE.exec(readOwnedFile(draft, WORKFLOW_FILE) ?? '')?.[1] ?? '{}'));
  } catch {
    // The line was edited, which is reported when the file is to be written.
    return {};
  }
}
