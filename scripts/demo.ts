import { displayName } from '../src/core/vocabulary.ts';
import { makeExample } from './demo/example.ts';
import { board, orchestrate } from './demo/orchestrate.ts';
import { play, REQUEST } from './demo/scripted-agents.ts';

const root = makeExample();
console.log(`The five agents in this demo are scripted. The board, git and the test runs are real.
The example repository is ${root}, and stays there for you to look at.\n`);

board(root, 'init');
const { id } = JSON.parse(board(root, 'create', '--title', REQUEST.title, '--desc', REQUEST.desc, '--json'));
console.log(`${id}: ${REQUEST.title}\n`);

const actions = orchestrate(root, id, (dispatch) => {
  if (dispatch.action === 'retry')
    console.log(`  ✗ The board ran the tests itself, and sent it back: ${dispatch.reason}`);
  console.log(`  Scripted ${displayName(dispatch.agent)} ${play(dispatch, true)}.`);
});

const last = actions.at(-1);
if (last?.action !== 'all-done') throw new Error(`The demo ended with ${JSON.stringify(last)}`);
console.log(
  `\nall-done. With no GitHub remote, the result is the branch ${last.pr.branch} and this pull request body:\n`,
);
console.log(board(root, 'pr', id));
