import { messageApp } from '../../messages/serve/app.ts';
import { findHub } from '../../messages/serve/hub.ts';
import { listen } from '../../system/http-guard.ts';
import type { Answer, Call } from '../call.ts';

interface Options {
  port: number;
  host?: string;
  allowHost?: string[];
  data?: string;
}

export async function run(call: Call<Options>): Promise<Answer> {
  const { port, host, allowHost = [], data } = call.options;
  const hub = findHub(() => call.place, data);
  const listening = await listen(messageApp(hub, host ? [host, ...allowHost] : allowHost), port, host);
  const url = `${listening.url}/mcp`;
  return {
    data: { url },
    text: () => `Serving messages at ${url}\nEach caller needs a token from \`constellation token issue NAME\`.`,
  };
}
