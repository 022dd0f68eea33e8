import type { ComponentChildren, JSX } from 'preact';
import type { Refusal } from '../../server.ts';
import type { Part } from '../../serving.ts';
import type { Answer } from '../api.ts';
import { number, type Tone } from '../words.ts';
import { Stars } from './icons.tsx';

interface BlankProps {
  title: string;
  text: string;
  tone?: Tone;
  children?: ComponentChildren;
}

/** Stands where there is nothing to show, and says why and what to do. */
export function Blank({ title, text, tone = 'accent', children }: BlankProps): JSX.Element {
  return (
    <div class={`blank ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Stars />
      <h2>{title}</h2>
      <p class="soft">
        <Snippets text={text} />
      </p>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

/** In place of a view whose data has not come, or was refused. */
export function Unavailable({ answer }: { answer?: Answer<unknown> }): JSX.Element {
  if (!answer?.refusal) return <p class="blank soft loading">Loading…</p>;
  return <Blank tone="bad" title="This cannot be shown" text={`${answer.refusal.error} ${answer.refusal.hint}`} />;
}

export function Refused({ refusal }: { refusal?: Refusal }): JSX.Element | undefined {
  return (
    refusal && (
      <p class="notice bad" role="alert">
        <strong>
          <Snippets text={refusal.error} />
        </strong>{' '}
        <Snippets text={refusal.hint} />
      </p>
    )
  );
}

/** Owns up to the entries of a list that were not sent. */
export function Rest({ of: { entries, total } }: { of: Part<unknown> }): JSX.Element | null {
  if (total === entries.length) return null;
  return <p class="rest soft small">and {number(total - entries.length)} more</p>;
}

/** Plain text, with what stands between backticks set as code. */
export function Snippets({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/`([^`\n]+)`/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code class="snippet">{piece}</code> : piece))}</>;
}
