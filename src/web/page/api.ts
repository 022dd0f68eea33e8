import type { Refusal } from '../server.ts';

const TOKEN = new URLSearchParams(location.search).get('token') ?? '';

export const EVENTS_URL = `/api/events?${new URLSearchParams({ token: TOKEN })}`;

export type Answer<Data> = { isCutOff?: boolean } & (
  | { data: Data; refusal?: undefined }
  | { data?: undefined; refusal: Refusal }
);

/** Posts where there is a body. Never throws. */
export async function ask<Data>(path: string, body?: object): Promise<Answer<Data>> {
  try {
    const response = await fetch(`/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { Authorization: `Bearer ${TOKEN}`, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const json = await response.json();
    return response.ok ? { data: json } : { refusal: json, isCutOff: response.status === 401 };
  } catch {
    return {
      refusal: { error: 'The server does not answer.', hint: 'See that `constellation ui` is still running.' },
      isCutOff: true,
    };
  }
}
