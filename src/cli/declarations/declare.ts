import { type Command, Option } from 'commander';
import type { CommandModule } from '../call.ts';

// This folder holds declarations only. A command's code is loaded when it runs, so that none pays for another's libraries.

export type Load = () => Promise<CommandModule>;

export type Declare = (usage: string, summary: string, load: Load, more?: string) => Command;

export function withDescription(command: Command): Command {
  return command
    .option('--desc <text>', 'the behaviour wanted, in full')
    .addOption(new Option('--desc-file <file>', 'read that from a file; - is stdin').conflicts('desc'));
}
