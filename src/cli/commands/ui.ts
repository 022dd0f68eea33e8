import { serveBoard } from '../../web/server.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';

export async function run({ place, options }: Call<{ port: number; host: string }>): Promise<Answer> {
  const url = await serveBoard(place, options.port, options.host, tell);
  tell('Open this URL in a browser. Whoever has it can act as you. Ctrl-C stops the server.');
  return { data: { url }, text: () => url };
}
