import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../../scripts/chromium.ts';
import { makeProject, write } from '../../support/project.ts';
import { deliverHostileTask, HOSTILE, SECRET, seed, serve, TAG, WITH_SECRET } from '../../web/served.ts';

const browser = await launchChromium();
afterAll(() => browser.close());

/** The test fails if the page throws, breaks its own policy, or asks anything of another server. */
async function open(url, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}

const region = (page, name) => page.getByRole('region', { name, exact: true });
const click = (page, role, name) => page.getByRole(role, { name }).first().click();
const shows = (locator, text) => expect.poll(() => locator.innerText(), { timeout: 20_000 }).toContain(text);

test('a delivered task can be judged and approved at phone width, and hostile text stays text', async () => {
  const project = await makeProject(WITH_SECRET);
  await deliverHostileTask(project, { 'long.txt': 'line\n'.repeat(1200) });
  await project.ok('say', '--channel', 'general', HOSTILE);
  const page = await open((await serve(project)).url, { viewport: { width: 360, height: 700 } });
  const expectHarmless = async (locator) => {
    await shows(locator, TAG);
    expect(await page.locator('main :is(img, script, b, a:not([href^="#"], [href^="https://"]))').count()).toBe(0);
    for (const hidden of [SECRET, '\u001b', '\u202e']) expect(await page.content()).not.toContain(hidden);
    expect(await page.evaluate(() => [window.pwned, document.documentElement.scrollWidth])).toEqual([undefined, 360]);
  };

  await expectHarmless(region(page, 'Needs you'));
  await region(page, 'Needs you').getByRole('link').click();
  await expectHarmless(region(page, 'Acceptance criteria'));
  expect(await page.locator('.criteria td').allInnerTexts()).toEqual(['fails', 'passes', 'proved']);
  await shows(region(page, 'Runs'), 'Retry 2, escalated from default to standard');
  await shows(region(page, 'Runs'), '$0.42');
  await click(page, 'link', /^Altair/);
  await expectHarmless(region(page, 'Altair, run TASK-001.r6'));
  expect(await page.locator('.prose h2').innerText()).toBe('Review');
  await click(page, 'link', 'Changes');
  await expectHarmless(page.locator('.file', { hasText: '<b>notes.txt' }));
  await shows(page.locator('.file', { hasText: 'long.txt' }), 'This diff is cut here');
  expect(await page.locator('tr', { hasText: 'return n * 2' }).locator('.number').allInnerTexts()).toEqual(['', '2']);
  await click(page, 'button', 'Approve');
  await shows(page.locator('[aria-current=step]'), 'Done');
  expect((await project.ok('show', '1')).state).toBe('done');

  await click(page, 'link', 'Channels');
  await expectHarmless(page.getByRole('log'));
  await click(page, 'button', 'Reply');
  await page.getByLabel('Reply to person').fill('Seen');
  await click(page, 'button', 'Send');
  await shows(page.getByRole('log'), 'in reply to no.');
  await project.ok('say', '--channel', 'general', 'From the terminal');
  await shows(page.getByRole('log'), 'From the terminal');
});

test('the keyboard alone searches, answers a stop, rejects and creates, while the board follows the CLI', async () => {
  const project = await makeProject();
  const stopped = { title: 'Refunds', state: 'planned', stop: { reason: 'Which one?', asks: 'your answer' } };
  seed(project, [stopped, { title: 'Receipts', state: 'human-test' }, ...Array(60).fill({})]);
  const page = await open((await serve(project)).url);
  const { keyboard } = page;
  const tabTo = async (locator) => {
    await locator.waitFor();
    while (!(await locator.evaluate((element) => element === document.activeElement))) await keyboard.press('Tab');
  };

  await shows(region(page, 'To do'), 'Show all 60');
  await project.ok('create', '--title', 'From the terminal');
  await shows(region(page, 'To do'), 'From the terminal');
  await keyboard.press('j');
  await keyboard.press('Enter');
  await tabTo(page.getByLabel('Your answer'));
  await keyboard.type('The first');
  await project.ok('edit', '1', '--priority', 'low');
  await shows(page.locator('main'), 'low priority');
  await keyboard.press('Control+Enter');
  await shows(region(page, 'Next step'), 'constellation pipeline TASK-001 --exec');
  expect((await project.ok('show', '1')).notes).toEqual(['Which one?\n\nThe answer: The first']);

  await keyboard.type('/receipts');
  await shows(page.locator('main'), '1 of 63 tasks');
  await keyboard.press('Enter');
  await keyboard.press('Enter');
  await tabTo(page.getByRole('button', { name: 'Reject' }));
  await keyboard.press('Enter');
  await keyboard.type('Too slow');
  await keyboard.press('Control+Enter');
  await shows(page.locator('[aria-current=step]'), 'Developing');
  expect((await project.ok('show', '2')).notes).toEqual(['Too slow']);

  await keyboard.type('n ');
  await keyboard.press('Enter');
  await shows(page.getByRole('alert'), 'A title needs');
  await keyboard.type('Gift cards');
  await keyboard.press('Control+Enter');
  await shows(page.locator('h1'), 'Gift cards');
  expect(await project.ok('show', '64')).toMatchObject({ title: 'Gift cards', priority: 'medium' });

  await click(page, 'link', 'Board');
  await click(page, 'link', 'Show all');
  await click(page, 'link', 'Next');
  await shows(page.locator('main'), 'Page 2 of 2');
  expect(await page.locator('.entry').count()).toBe(12);
});

test('run from the source, it has both themes and says so when it is empty, damaged, gone or restarted', async () => {
  const project = await makeProject();
  const entry = fileURLToPath(new URL('../../../scripts/board.ts', import.meta.url));
  const loader = fileURLToPath(new URL('../../../node_modules/tsx/dist/loader.mjs', import.meta.url));
  const fromSource = {
    start: (args) =>
      execa(process.execPath, ['--import', loader, entry, ...args], { cwd: project.root, reject: false }),
  };
  const { url, stop } = await serve(fromSource);
  const page = await open(url, { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await shows(page.locator('main'), 'No tasks yet');
  expect(await background()).toBe('rgb(13, 15, 26)');
  await click(page, 'button', 'Use the light theme');
  await page.reload();
  await expect.poll(background).toBe('rgb(246, 246, 249)');

  await project.ok('create', '--title', 'Survivor');
  write(project.root, { 'board.json': '{' });
  await shows(page.getByRole('alert'), 'doctor --restore');
  await project.ok('doctor', '--restore');
  await shows(page.locator('main'), 'Survivor');

  await stop();
  await shows(page.getByRole('status'), 'Disconnected');
  await shows(page.locator('main'), 'Survivor');
  await serve(project, { args: ['--port', url.port] });
  await shows(page.getByRole('status'), 'not valid any more');
  await page.reload();
  await shows(page.getByRole('alert'), 'Open the URL that');
  expect(await page.content()).not.toContain('Survivor');
});
