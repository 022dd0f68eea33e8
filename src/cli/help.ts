import type { Command } from 'commander';
import { print } from './output.ts';
import { currentScreen, PLAIN, paint } from './terminal/screen.ts';

const USUAL_WIDTH = 80;
const WIDEST = 100;

/** Commands that are declared afterwards inherit this. */
export function withHelp(program: Command): Command {
  const helpWidth = (): number => {
    const { columns } = currentScreen();
    return columns === PLAIN.columns ? USUAL_WIDTH : Math.min(columns, WIDEST);
  };
  const command = (text: string): string => paint('command', text, currentScreen());
  return program
    .configureOutput({
      writeOut: (text) => print(text.replace(/\n$/, '')),
      writeErr: () => {},
      getOutHelpWidth: helpWidth,
      getOutHasColors: () => currentScreen().colour,
    })
    .configureHelp({
      // With their arguments, the longest names would leave the summaries half of the line.
      subcommandTerm: (subcommand) => subcommand.name(),
      styleTitle: (text) => paint('heading', text, currentScreen()),
      styleSubcommandTerm: command,
      styleOptionTerm: command,
    });
}
