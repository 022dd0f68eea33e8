import type { Declare } from './declare.ts';

export function declareWeb(_command: Declare): void {}
