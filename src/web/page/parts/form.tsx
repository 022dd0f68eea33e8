import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Refusal } from '../../server.ts';
import { ask } from '../api.ts';
import { Refused } from './feedback.tsx';

type Fields = Record<string, string>;

interface FormProps<Result> {
  path: string;
  /** Makes the request from the fields, which are otherwise sent as they are. */
  body?: (fields: Fields) => object;
  onDone?: (result: Result) => void;
  children: ComponentChildren;
}

/** Posts its fields, once at a time. A refusal is shown, and what was typed stays. Ctrl+Enter in a field sends. */
export function Form<Result>({ path, body = (fields) => fields, onDone, children }: FormProps<Result>): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<Refusal>();
  const send = async (form: HTMLFormElement): Promise<void> => {
    setBusy(true);
    const answer = await ask<Result>(path, body(Object.fromEntries(new FormData(form)) as Fields));
    setBusy(false);
    setRefusal(answer.refusal);
    if (answer.refusal) return;
    form.reset();
    onDone?.(answer.data);
  };
  return (
    <form
      class="stack"
      aria-busy={isBusy}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) void send(event.currentTarget);
      }}
      onKeyDown={(event) => {
        const isTyping = (event.target as Element).matches('input, textarea');
        if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !isTyping) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
      <Refused refusal={refusal} />
    </form>
  );
}

export function Field({ label, help, children }: { label: string; help?: string; children: JSX.Element }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>
        {label} <small>{help}</small>
      </span>
      {children}
    </label>
  );
}

interface ChoiceProps {
  name: string;
  options: readonly string[];
  usual: string;
  onChoose?: (option: string) => void;
}

export function Choice({ name, options, usual, onChoose }: ChoiceProps): JSX.Element {
  return (
    <fieldset class="choice">
      <legend>{name}</legend>
      <div>
        {options.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              value={option}
              defaultChecked={option === usual}
              onChange={() => onChoose?.(option)}
            />
            {option}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
