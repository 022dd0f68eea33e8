import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Details } from '../../details.ts';
import { Command, Since } from '../parts/content.tsx';
import { Snippets } from '../parts/feedback.tsx';
import { Field, Form } from '../parts/form.tsx';
import { Icon, type IconName } from '../parts/icons.tsx';
import { type Tone, workerName } from '../words.ts';

interface CalloutProps {
  tone: Tone;
  icon: IconName;
  title: ComponentChildren;
  text: string;
  children?: ComponentChildren;
}

/** Whose turn it is, with the means to take it where it is a person's. */
export function NextStep({ task }: { task: Details }): JSX.Element | null {
  const { state, request, running } = task.card;
  const [worker] = running.entries;
  if (state === 'done') return null;
  if (state === 'cancelled' || request?.kind === 'stop') return <Resume task={task} />;
  if (request?.kind === 'stall') {
    return (
      <Callout tone="bad" icon="pause" title="Stalled, until it is run again" text={request.reason}>
        <Command line={task.command} />
      </Callout>
    );
  }
  if (request) return <Acceptance id={task.card.id} reason={request.reason} />;
  if (worker) {
    const title = (
      <>
        {workerName(worker.agent)} has been at work for <Since time={worker.startedAt} />
      </>
    );
    return <Callout tone="accent" icon="play" title={title} text="Nothing needs you. This page follows along." />;
  }
  return (
    <Callout
      tone="neutral"
      icon="play"
      title="No agent is at work on it"
      text="Have your agent run this, or add `--runner claude` and run it yourself."
    >
      <Command line={task.command} />
    </Callout>
  );
}

function Resume({ task: { card, asks } }: { task: Details }): JSX.Element {
  const text = card.request?.reason ?? 'Its branch and its work were kept.';
  return (
    <Callout
      tone={card.request ? 'bad' : 'neutral'}
      icon="pause"
      title={card.request ? 'Stopped, until you answer' : 'Cancelled'}
      text={text}
    >
      <Form path={`/tasks/${card.id}/resume`}>
        <Field label={asks ? 'Your answer' : 'A note for the agents'} help={asks ? undefined : 'optional'}>
          <textarea name="note" rows={2} required={Boolean(asks)} />
        </Field>
        <div class="row">
          <button type="submit" class="button solid accent">
            Resume
          </button>
          <span class="soft small">It gets fresh retries, runs and budget.</span>
        </div>
      </Form>
    </Callout>
  );
}

function Acceptance({ id, reason }: { id: string; reason: string }): JSX.Element {
  const [isRejecting, setRejecting] = useState(false);
  return (
    <Callout
      tone="warn"
      icon="eye"
      title="Ready for you"
      text={`${reason} Approving marks it done, and merges nothing.`}
    >
      {isRejecting ? (
        <Form key="reject" path={`/tasks/${id}/reject`}>
          <Field label="What is wrong?" help="The developer gets this note.">
            <textarea name="note" rows={3} required ref={focus} />
          </Field>
          <div class="row">
            <button type="submit" class="button solid bad">
              Send it back
            </button>
            <button type="button" class="button" onClick={() => setRejecting(false)}>
              Cancel
            </button>
          </div>
        </Form>
      ) : (
        <Form key="approve" path={`/tasks/${id}/approve`}>
          <div class="row">
            <button type="button" class="button" onClick={() => setRejecting(true)}>
              Reject…
            </button>
            <button type="submit" class="button solid good">
              <Icon name="check" />
              Approve
            </button>
          </div>
        </Form>
      )}
    </Callout>
  );
}

function Callout({ tone, icon, title, text, children }: CalloutProps): JSX.Element {
  return (
    <section class={`decision panel padded ${tone}`} aria-label="Next step">
      <span class="badge">
        <Icon name={icon} />
      </span>
      <div class="words">
        <h2>{title}</h2>
        <p class="soft lines">
          <Snippets text={text} />
        </p>
      </div>
      {children}
    </section>
  );
}

function focus(field: HTMLElement | null): void {
  field?.focus();
}
