import { basename, isAbsolute, join, resolve } from 'node:path';
import * as z from 'zod';
import { CHANNEL_RULE, parseChannel } from '../core/channel.ts';
import { MODELS } from '../core/vocabulary.ts';
import { errorMessage, InputError } from '../system/errors.ts';
import { decodeText, readIfPresent } from '../system/files.ts';
import { nearest } from '../system/nearest.ts';
import { isInside, type Place } from './locate.ts';

const line = z.string().trim().min(1);
const seconds = z.number().positive().max(1_000_000);
const innerPath = line
  .transform((path) => path.replaceAll('\\', '/').replace(/^(\.\/)+|\/+$/g, ''))
  .refine(
    (path) => path && !isAbsolute(path) && !path.split('/').includes('..'),
    'expected a path inside the repository',
  );

const testSchema = z.strictObject({
  command: line.optional(),
  junit: innerPath.default('junit.xml'),
  lcov: innerPath.optional(),
  files: z.array(innerPath).optional(),
  select: line.includes('{files}').optional(),
  also: z.array(line).default([]),
  minCoverage: z.number().min(0).max(100).default(80),
  timeoutSeconds: seconds.default(1800),
  concurrency: z.int().min(1).max(256).default(1),
});

const limitsSchema = z.strictObject({
  retries: z.int().nonnegative().default(3),
  runs: z.int().positive().default(40),
  usd: z.number().positive().default(25),
  runSeconds: seconds.default(1800),
});

const runnerSchema = z.strictObject({
  command: z.tuple([line], z.string()).optional(),
  models: z.partialRecord(z.enum(MODELS), line).optional(),
  allow: z.array(line).optional(),
  args: z.array(z.string()).optional(),
});

const settingsSchema = z.strictObject({
  base: line.optional(),
  worktrees: line.optional(),
  setup: line.optional(),
  copy: z.array(innerPath).default([]),
  channel: z.string().refine(parseChannel, `expected ${CHANNEL_RULE}`).optional(),
  test: testSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  runners: z.record(z.string(), runnerSchema).optional(),
});

const KNOWN_KEYS: Record<string, string[]> = {
  '': Object.keys(settingsSchema.shape),
  test: Object.keys(testSchema.shape),
  limits: Object.keys(limitsSchema.shape),
  runners: [...Object.keys(runnerSchema.shape), ...MODELS],
};

export type TestSettings = z.output<typeof testSchema>;
export type Settings = z.output<typeof settingsSchema> & {
  /** Absolute. */
  worktrees: string;
  /** `"test": false` */
  testsWaived: boolean;
};

export function settingsFile(place: Place): string {
  return join(place.root, 'constellation.json');
}

/** Always from the main checkout, so that no agent's branch can change how it is measured. */
export function readSettings(place: Place): Settings {
  const file = settingsFile(place);
  const refuse = (cause: string): InputError => new InputError(`${file}: ${cause}`, 'Correct the file and try again.');
  let data: { test?: unknown } | null;
  try {
    data = JSON.parse(decodeText(readIfPresent(file) ?? Buffer.from('{}')));
  } catch (error) {
    throw refuse(`it is not JSON: ${errorMessage(error)}.`);
  }
  const testsWaived = data?.test === false;
  const { data: settings, error } = settingsSchema.safeParse(testsWaived ? { ...data, test: {} } : data);
  if (!settings) throw refuse(error.issues.map(describeIssue).join(' '));
  const worktrees = resolve(place.root, settings.worktrees ?? defaultWorktrees(place));
  if (isInside(place.root, worktrees)) {
    throw refuse(
      `worktrees must lie outside the checkout, such as "${defaultWorktrees(place)}", or your own test runs would collect them.`,
    );
  }
  return { ...settings, worktrees, testsWaived };
}

function defaultWorktrees(place: Place): string {
  return `../${basename(place.root)}.worktrees`;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.') || 'at the top'}: ${issue.message}.`;
  const known = KNOWN_KEYS[String(issue.path[0] ?? '')] ?? [];
  const full = (key: string | undefined): string => [...issue.path, key].join('.');
  return issue.keys
    .map((key) => `unknown key "${full(key)}"; did you mean "${full(nearest(key, known)[0])}"?`)
    .join(' ');
}
