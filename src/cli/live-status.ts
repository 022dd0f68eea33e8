import { createLogUpdate } from 'log-update';
import { printableJson } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { errorHint, errorMessage } from '../system/errors.ts';
import { watchBoard } from '../views/watching.ts';
import { print, tell } from './output.ts';
import { statusScreen } from './screens/status.ts';
import { readStatus, type Status } from './status.ts';
import { line, spaced, toned } from './terminal/blocks.ts';
import { render } from './terminal/layout.ts';
import { isTerminal } from './terminal/screen.ts';

/** The last good status and, while the board cannot be read, why not. */
interface Frame {
  status: Status;
  trouble?: { error: string; hint: string };
}

/** False once nobody is reading. */
type Display = (frame: Frame) => boolean;

/** The watch keeps the process alive until it is interrupted, or its reader leaves. */
export async function watchStatus(place: Place, json: boolean): Promise<void> {
  let frame: Frame = { status: await readStatus(place) };
  const live = !json && isTerminal() && process.env.TERM !== 'dumb';
  const display = live ? redrawing() : appending(json);
  const reread = async (): Promise<void> => {
    try {
      frame = { status: await readStatus(place) };
    } catch (error) {
      frame = { status: frame.status, trouble: { error: errorMessage(error), hint: errorHint(error) } };
    }
  };
  let queue = Promise.resolve();
  const refresh = (): void => {
    queue = queue.then(reread).then(() => {
      if (!display(frame)) stop();
    });
  };
  const stop = watchBoard(place, refresh);
  if (live) setInterval(() => display(frame), 1000).unref();
  // Read again, or a write between the first reading and the watch would be missed.
  refresh();
}

function redrawing(): Display {
  const update = createLogUpdate(process.stdout, { showCursor: true });
  return ({ status, trouble }) => {
    const warning = trouble ? [line(toned('bad', trouble.error)), line(trouble.hint)] : [];
    const lines = render(spaced(warning, statusScreen(status))).split('\n');
    // What matters most is at the top, and log-update would keep the bottom.
    const room = Math.max(1, (process.stdout.rows || 24) - 3);
    const footer = `${lines.length > room ? `${lines.length - room} more lines. ` : ''}Watching; Ctrl-C ends it.`;
    update([...lines.slice(0, room), '', render([line(toned('quiet', footer))])].join('\n'));
    return true;
  };
}

/** For a pipe or a log: the whole status again each time that it differs. */
function appending(json: boolean): Display {
  let previous = '';
  return ({ status, trouble }) => {
    const data = printableJson(trouble ?? status);
    if (data === previous) return true;
    previous = data;
    if (json) return print(data);
    if (!trouble) return print(`--- ${new Date().toTimeString().slice(0, 8)}\n${render(statusScreen(status))}\n`);
    tell(`${trouble.error}\n${trouble.hint}`);
    return true;
  };
}
