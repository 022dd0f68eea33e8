import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { duration } from '../../../core/phrases.ts';
import type { State } from '../../../core/vocabulary.ts';
import type { Prose } from '../../serving.ts';
import { STATE_LOOKS } from '../words.ts';
import { Icon } from './icons.tsx';

const COPIED_MS = 1500;
const TICK_MS = 1000;

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: PanelProps): JSX.Element {
  return (
    <section class="panel" aria-label={title}>
      <header class="row">
        <h2>{title}</h2>
        <div class="end soft small">{aside}</div>
      </header>
      {children}
    </section>
  );
}

/** The only place where the page takes HTML: the server made it from Markdown, with any HTML in that escaped. */
export function Rendered({ prose: { html, isCut } }: { prose: Prose }): JSX.Element {
  return (
    <div class="stack">
      <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />
      {isCut && <p class="notice warn">This is only the beginning. A terminal shows all of it.</p>}
    </div>
  );
}

export function Command({ line }: { line: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(line);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return (
    <span class="command">
      <code>{line}</code>
      <button
        type="button"
        class="button quiet"
        aria-label="Copy the command"
        disabled={!isSecureContext}
        onClick={copy}
      >
        <Icon name={isCopied ? 'check' : 'copy'} />
      </button>
    </span>
  );
}

export function StateChip({ state }: { state: State }): JSX.Element {
  const { label, tone } = STATE_LOOKS[state];
  return <span class={`chip ${tone}`}>{label}</span>;
}

/** The time since then, counting on. */
export function Since({ time }: { time: string }): JSX.Element {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {duration((now - Date.parse(time)) / 1000)}
    </time>
  );
}
