import { Hono } from 'hono';
import * as z from 'zod';
import { requirePerson } from '../engine/person.ts';
import { PERSON } from '../messages/caller.ts';
import { connectOnDemand } from '../messages/connect.ts';
import { PAGE } from '../messages/limits.ts';
import type { Place } from '../store/locate.ts';
import { bodyOf, queryOf } from './requests.ts';

const LISTING = z.object({ after: z.string().max(100).optional() });
const READING = z.object({ channel: z.string(), before: z.coerce.number().int().optional() });
const POSTING = z.strictObject({ channel: z.string(), text: z.string(), reply_to: z.int().optional() });

/** The store has redacted every message, and bounds its own pages. It is opened when it is first needed. */
export function channelRoutes(place: Place): Hono {
  const link = connectOnDemand({ place: () => place });
  return new Hono()
    .get('/channels', async (c) => c.json(await link(PERSON, 'list_channels', queryOf(c, LISTING))))
    .get('/messages', async (c) =>
      c.json(await link(PERSON, 'read_channel', { ...queryOf(c, READING), limit: PAGE.most })),
    )
    .post('/messages', async (c) => {
      requirePerson('say');
      return c.json(await link(PERSON, 'send_message', await bodyOf(c, POSTING)), 201);
    });
}
