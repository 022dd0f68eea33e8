import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { makeProject, write } from '../support/project.ts';
import { reach } from '../support/scripted.ts';

export const BRANCH = 'constellation/TASK-001';

/** A project whose checks are waived, which is quicker where its tests are not the point. */
export function quickProject({ settings, ...options } = {}) {
  return makeProject({ ...options, settings: { test: false, ...settings } });
}

/** A quick project with one task, played until `agent` is dispatched. */
export async function at(agent, { plan, flags, ...options } = {}) {
  const project = await quickProject(options);
  return [project, await reach(project, agent, { plan, flags })];
}

/** A plan with a subtask for each entry: a file, or the fields of a subtask. */
export function split(...entries) {
  const fields = (entry) => (typeof entry === 'string' ? { files: [entry] } : entry);
  return { subtasks: entries.map((entry, index) => ({ title: `Part ${index + 1}`, ...fields(entry) })) };
}

export function changedOn(project, branch = BRANCH) {
  return project.git('diff', '--name-only', `main...${branch}`).split('\n');
}

export function textOf(folder, path = '') {
  return existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null;
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000, interval: 20 });
}

/** Ends a call that was started detached, with its whole process group, as a harness does. */
export async function killGroup(call) {
  process.kill(-call.pid, 'SIGKILL');
  await call;
}

/**
 * `line` is a shell line that stands still until the gate is opened. `waiting` has an entry for each live process at
 * the gate, with the argument that it was given.
 */
export async function makeGate(project) {
  const gate = { waiting: new Map(), arrivals: 0, isOpen: false };
  const server = createServer((socket) => {
    socket.on('error', () => {}).on('close', () => gate.waiting.delete(socket));
    socket.once('data', (argument) => {
      gate.arrivals++;
      if (gate.isOpen) socket.end();
      else gate.waiting.set(socket, String(argument));
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const client = `require('net').connect(${server.address().port}, '127.0.0.1').resume().write(process.argv[2] ?? '-');`;
  write(project.home, { 'gate.cjs': client });
  gate.line = `node "${join(project.home, 'gate.cjs')}"`;
  gate.holds = (count) => eventually(() => gate.waiting.size).toBe(count);
  gate.open = () => {
    gate.isOpen = true;
    for (const socket of gate.waiting.keys()) socket.end();
  };
  onTestFinished(() => {
    gate.open();
    server.close();
  });
  return gate;
}

export function configure(project, settings) {
  write(project.root, { 'constellation.json': JSON.stringify(settings) });
}
