import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LONGEST_TITLE, PRIORITIES } from '../../../core/vocabulary.ts';
import type { Outcome } from '../../task-routes.ts';
import { Choice, Field, Form } from '../parts/form.tsx';
import { href } from '../route.ts';

/** It is only hidden when it is closed, so a slip on Escape loses nothing that was typed. */
export function NewTask({ isOpen, onClose }: { isOpen: boolean; onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isQuick, setQuick] = useState(false);
  useLayoutEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);
  const open = ({ id }: Outcome): void => {
    setQuick(false);
    onClose();
    location.assign(href(['task', id]));
  };
  return (
    <dialog ref={dialog} class="panel" aria-label="New task" onClose={onClose}>
      <Form path="/tasks" body={({ criteria, ...rest }) => ({ ...rest, criteria: linesOf(criteria) })} onDone={open}>
        <h2>New task</h2>
        <Field label="Title">
          <input
            name="title"
            required
            maxLength={LONGEST_TITLE}
            autocomplete="off"
            placeholder="What is wanted, in one line"
          />
        </Field>
        <Field label="Description" help="in Markdown">
          <textarea name="description" rows={5} placeholder="The behaviour wanted, in full" />
        </Field>
        <Field
          label="Acceptance criteria"
          help={isQuick ? 'one on each line' : 'one on each line, or leave them to Vega'}
        >
          <textarea name="criteria" rows={2} required={isQuick} />
        </Field>
        <div class="choices row">
          <Choice name="priority" options={PRIORITIES} usual="medium" />
          <Choice
            name="workflow"
            options={['pipeline', 'quick']}
            usual="pipeline"
            onChoose={(name) => setQuick(name === 'quick')}
          />
        </div>
        <div class="row">
          <button type="button" class="button end" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="button solid accent">
            Create task
          </button>
        </div>
      </Form>
    </dialog>
  );
}

function linesOf(text = ''): string[] {
  return text.split('\n').filter((line) => line.trim());
}
