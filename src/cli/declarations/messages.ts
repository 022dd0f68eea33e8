import type { Declare } from './declare.ts';

export function declareMessageCommands(_command: Declare): void {}
