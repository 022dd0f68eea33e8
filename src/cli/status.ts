import { clip } from '../core/phrases.ts';
import { oneLine } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { openBoard } from '../store/read.ts';
import { isActive, type Overview, overview } from '../views/overview.ts';

export interface Status extends Overview {
  /** How many entries each list leaves out, to stay within 4 KB. */
  more: { needsPerson: number; running: number; idle: number };
}

/** The bytes of JSON that the lists may have taken by the end of each, so that one can use what another left. */
const BYTES_BY = { needsPerson: 2100, running: 3300, idle: 3600 };
const MOST_ENTRIES = 12;

export async function readStatus(place: Place): Promise<Status> {
  const board = await openBoard(place);
  const active = board.lines.filter(isActive);
  const dormant = board.lines.filter((line) => !isActive(line));
  const whole = overview(
    place,
    active.map((line) => board.parse(line)),
    dormant.map(({ state }) => state),
  );
  let bytes = 0;
  const fitting = <Entry extends { title: string; reason?: string }>(entries: Entry[], limit: number): Entry[] => {
    const kept: Entry[] = [];
    for (const entry of entries.slice(0, MOST_ENTRIES)) {
      const brief = { ...entry, title: short(entry.title, 60), reason: entry.reason && short(entry.reason, 220) };
      const size = Buffer.byteLength(JSON.stringify(brief)) + 1;
      if (bytes + size > limit) break;
      bytes += size;
      kept.push(brief);
    }
    return kept;
  };
  const needsPerson = fitting(whole.needsPerson, BYTES_BY.needsPerson);
  const running = fitting(whole.running, BYTES_BY.running);
  const idle = fitting(whole.idle, BYTES_BY.idle);
  const more = {
    needsPerson: whole.needsPerson.length - needsPerson.length,
    running: whole.running.length - running.length,
    idle: whole.idle.length - idle.length,
  };
  return { ...whole, needsPerson, running, idle, more };
}

function short(text: string, length: number): string {
  return clip(oneLine(text), length);
}
