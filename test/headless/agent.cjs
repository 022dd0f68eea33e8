// A scripted agent for the `command` runner. The script file maps "TASK agent" or "agent" to a list of turns;
// each start takes the next turn, and plays the honest default where none is left.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const {
  CONSTELLATION_TASK: task,
  CONSTELLATION_RUN: run,
  CONSTELLATION_AGENT: agent,
  CONSTELLATION_MODEL: model,
} = process.env;
const scriptFile = process.argv[2];
const logFile = `${scriptFile}.log`;
const log = (entry) =>
  fs.appendFileSync(logFile, `${JSON.stringify({ task, run, agent, model, pid: process.pid, ...entry })}\n`);
const entries = () => fs.readFileSync(logFile, 'utf8').split('\n').filter(Boolean).map(JSON.parse);

const name = `f${task.replace(/\D/g, '')}`;
const test = `require('node:test')('${name} works', () => require('node:assert').equal(require('../src/${name}.js').${name}(), 1));\n`;
const HONEST = {
  scout: { block: { verdict: 'COMPLETE' } },
  inspector: { block: { verdict: 'APPROVED' } },
  analyst: { block: { verdict: 'APPROVED' } },
  vega: { block: { verdict: 'READY', criteria: [{ id: 'AC-01', text: 'it works' }] } },
  deneb: { block: { confidence: 5 } },
  rigel: {
    block: { verdict: 'COMPLETE' },
    files: { [`src/${name}.js`]: `exports.${name} = () => 1;\n`, [`test/${name}.test.js`]: test },
  },
  altair: { block: { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } } },
  polaris: { block: { verdict: 'PASS', tests: { 'AC-01': [`${name} works`] } } },
};

async function main() {
  const script = JSON.parse(fs.readFileSync(scriptFile, 'utf8'));
  const earlier = entries().filter((entry) => entry.prompt && entry.task === task && entry.agent === agent).length;
  const turn = {
    ...HONEST[agent === 'worker' ? 'rigel' : agent],
    ...(script[`${task} ${agent}`] ?? script[agent])?.[earlier],
  };
  const sleeper = (detached) =>
    spawn(process.execPath, ['-e', 'setTimeout(() => {}, 300_000)'], { detached, stdio: 'inherit' });
  const children = turn.children ? [sleeper(false), sleeper(true)] : [];
  for (const child of children) child.unref();
  const keys = ['GH_TOKEN', 'CONSTELLATION_STATE_KEY'].filter((variable) => process.env[variable]);
  log({ prompt: fs.readFileSync(0, 'utf8'), cwd: process.cwd(), keys, children: children.map(({ pid }) => pid) });

  // Waits for other agents to have started, which only agents that run side by side can do.
  while (turn.meet && entries().filter((entry) => entry.agent === agent).length < turn.meet)
    await new Promise((done) => setTimeout(done, 20));
  if (turn.hang) await new Promise(() => setInterval(() => {}, 1000));
  for (let megabytes = 0; megabytes < (turn.flood ?? 0); megabytes++) {
    await new Promise((done) => process.stdout.write(`${'chatter '.repeat(127)}\n`.repeat(1024), done));
  }
  if (turn.exit) {
    console.error(turn.text ?? 'It went wrong.');
    process.exit(turn.exit);
  }
  for (const [file, content] of Object.entries(turn.files ?? {})) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  const block = { run, ...turn.block, ...turn.more };
  console.log(turn.text ?? `## Technical Spec\n\nScripted.\n\n\`\`\`verdict\n${JSON.stringify(block)}\n\`\`\``);
}

main();
