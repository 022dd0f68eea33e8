import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeExample } from '../demo/example.ts';
import { board } from '../demo/orchestrate.ts';

// A scripted agent that only sleeps. It starts a child in a session of its own, as agent CLIs do.
const AGENT = `const fs = require('node:fs');
const [log, seconds] = process.argv.slice(2);
const { CONSTELLATION_AGENT: agent, CONSTELLATION_TASK: task } = process.env;
const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
child.unref();
const note = (entry) => fs.appendFileSync(log, JSON.stringify({ agent, ...entry }) + '\\n');
note({ started: performance.timeOrigin, pids: [process.pid, child.pid] });
const blocks = {
  vega: { verdict: 'READY', criteria: [{ id: 'AC-01', text: 'It is there' }] },
  deneb: { confidence: 5 },
  rigel: { verdict: 'COMPLETE' },
  altair: { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } },
  polaris: { verdict: 'PASS' },
};
setTimeout(() => {
  if (agent === 'rigel') fs.writeFileSync(task + '.txt', task);
  console.log('## Technical Spec\\nA file.\\n~~~verdict\\n' + JSON.stringify(blocks[agent]) + '\\n~~~');
  note({ ended: Date.now() });
}, seconds * 1000);`;

interface Entry {
  agent: string;
  started?: number;
  ended?: number;
  pids?: number[];
}

interface Fleet {
  root: string;
  args: string[];
  entries: () => Entry[];
}

export function makeFleet(tasks: number, seconds: number): Fleet {
  const root = makeExample();
  const [agent, log] = [join(dirname(root), 'agent.cjs'), join(dirname(root), 'agent.log')];
  writeFileSync(agent, AGENT);
  writeFileSync(log, '');
  const runners = { scripted: { command: [process.execPath, agent, log, String(seconds)] } };
  writeFileSync(join(root, 'constellation.json'), JSON.stringify({ test: false, runners }));
  board(root, 'init');
  for (let number = 1; number <= tasks; number++) board(root, 'create', '--title', `Task ${number}`);
  return {
    root,
    args: ['pipeline', '--all', '--exec', '--runner', 'scripted', '--jobs', '8'],
    entries: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
