import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { MissingTool } from './detection.ts';

type Part = string | false | null | undefined;

export function words(...parts: Part[]): string {
  return parts.filter(Boolean).join(' ');
}

export function inSequence(...steps: Part[]): string {
  return steps.filter(Boolean).join(' && ');
}

export function quote(text: string): string {
  return /^[\w@./:=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => folder !== '' && existsSync(join(folder, program)));
}

export function unlessOnPath(program: string, install: string): MissingTool[] {
  return isOnPath(program) ? [] : [{ what: program, install }];
}
