import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../chromium.ts';
import { BIN, board } from '../../demo/orchestrate.ts';
import { type Age, makeBoard, removeExample } from '../boards.ts';
import { median } from '../timing.ts';

const ROUNDS = 7;
const BOARDS: [number, Age][] = [
  [10, 'used'],
  [10_000, 'fresh'],
  [10_000, 'used'],
];
const REQUESTS = ['board', 'board?search=task+77', 'board/todo?page=2', 'tasks/5', 'channels'];

/** The web page in headless Chromium, which shares the machine with the server. */
export async function run(): Promise<void> {
  const browser = await launchChromium();
  const figures: Record<string, Record<string, string>> = {};
  for (const [size, age] of BOARDS) {
    const root = makeBoard(size, age);
    for (const [name, ms] of Object.entries(await measure(browser, root)))
      figures[name] = { ...figures[name], [`${size} ${age}`]: `${ms.toFixed(0)} ms` };
    removeExample(root);
  }
  await browser.close();
  console.table(figures);
}

async function measure(browser: Browser, root: string): Promise<Record<string, number>> {
  const started = Date.now();
  const server = spawn(process.execPath, [BIN, 'ui'], { cwd: root });
  const url = new URL(String(await once(server.stdout, 'data')).trim());
  const figures: Record<string, number> = { 'start until the URL': Date.now() - started };
  figures['first visit until usable'] = await untilUsable(browser, url);
  figures['later visit until usable'] = await medianOf(() => untilUsable(browser, url));

  const page = await browser.newPage();
  await page.goto(url.href);
  await page.waitForSelector('.card');
  figures['end of create until shown'] = await medianOf(async (round) => {
    board(root, 'create', '--title', `Change ${round}`);
    const ended = Date.now();
    return (await page.evaluate(whenShown, `Change ${round}`)) - ended;
  });
  await page.close();

  for (const request of REQUESTS) {
    figures[`GET ${request}`] = await medianOf(async () => {
      const asked = performance.now();
      const response = await fetch(`${url.origin}/api/${request}`, {
        headers: { authorization: `Bearer ${url.searchParams.get('token')}` },
      });
      if (!response.ok) throw new Error(await response.text());
      await response.json();
      return performance.now() - asked;
    });
  }
  server.kill();
  return figures;
}

/** From the navigation, with an empty cache, to a frame with the cards. */
async function untilUsable(browser: Browser, url: URL): Promise<number> {
  const page = await browser.newPage();
  const asked = Date.now();
  await page.goto(url.href, { waitUntil: 'commit' });
  const shown = await page.evaluate(whenShown, 'Task ');
  await page.close();
  return shown - asked;
}

/** Runs in the page. */
async function whenShown(title: string): Promise<number> {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector('.columns')?.textContent?.includes(title));
  return Date.now();
}

async function medianOf(sample: (round: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await sample(round));
  return median(samples);
}
