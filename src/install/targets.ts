import type { Harness } from '../messages/harness.ts';
import type { Draft } from './editing/draft.ts';
import { hooksPart } from './hooks.ts';
import { mcpPart } from './mcp.ts';
import type { Choices, Part } from './part.ts';
import { skillsPart } from './skills.ts';

export const TARGET_NAMES = ['mcp', 'hooks', 'skills'] as const;

export type Target = (typeof TARGET_NAMES)[number];

/** What `install` can put into a harness's settings. */
export const TARGETS: Record<Target, (draft: Draft, harness: Harness, choices: Choices) => Part> = {
  mcp: mcpPart,
  hooks: hooksPart,
  skills: skillsPart,
};
