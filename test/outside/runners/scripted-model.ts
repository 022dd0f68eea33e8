import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A model server on loopback. `script` gets each request, as the protocol reads it, and returns a turn or `{ status }`.
 * It is the CLI's proxy too, and passes nothing on, so no request leaves the machine.
 */
export async function startScriptedModel(protocol, script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    if (!protocol.path.test(incoming.url)) return response.writeHead(404).end();
    const request = { ...protocol.read(JSON.parse(raw), incoming.url), ...assignment(raw), raw };
    requests.push(request);
    const turn = await script(request);
    if (turn.status) return refuse(response, turn.status);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(protocol.answer(turn, `scripted_${requests.length}`, request.model));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** What a model would learn from the prompt. */
function assignment(raw) {
  return {
    agent: raw.match(/# You are (\w+), the/)?.[1].toLowerCase(),
    run: raw.match(/# Your assignment: run ([\w.-]+)/)?.[1],
    cwd: raw.match(/Your folder is (.+?), a git worktree/)?.[1],
    diff: raw.match(/The change so far is `(.+?)`/)?.[1],
    test: JSON.parse(`"${raw.match(/The board runs the tests with `(.+?)`/)?.[1] ?? ''}"`),
    verify: raw.match(/checks on your worktree: `(.+?)`/)?.[1],
    wholeReport: raw.match(/\/[\w./-]+\/\.git\/[\w./-]+\.md/)?.[0],
  };
}

function refuse(response, status) {
  const type = status === 429 ? 'rate_limit_error' : 'authentication_error';
  // The header and the details keep a CLI from sitting out its own retries.
  const details = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'PerDay' }] }];
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1', 'x-should-retry': 'false' });
  response.end(JSON.stringify({ type: 'error', error: { type, code: status, message: 'Scripted refusal.', details } }));
}
