import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Made-up messages: one to four lines of this project's docs and code, and a ticket number that few share. */
export function chatter(): (number: number) => string {
  const lines = ['docs', 'references', 'src'].flatMap((folder) =>
    readdirSync(`${ROOT}${folder}`, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(md|ts)$/.test(file))
      .flatMap((file) => readFileSync(`${ROOT}${folder}/${file}`, 'utf8').split('\n'))
      .filter((line) => line.trim().length > 60 && !line.includes('@')),
  );
  return (number) => {
    const picked = Array.from(
      { length: 1 + (number % 4) },
      (_, n) => lines[(number * 7919 + n * 104_729) % lines.length],
    );
    return `${picked.join('\n')} (ticket${number % 30_000})`;
  };
}
