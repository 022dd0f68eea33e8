import { useEffect } from 'preact/hooks';

export function useShortcuts(onCreate: () => void): void {
  useEffect(() => {
    const actions: Record<string, () => void> = {
      '/': () => document.querySelector<HTMLElement>('[type=search]')?.focus(),
      n: onCreate,
      j: () => step(1),
      k: () => step(-1),
    };
    addEventListener('keydown', (event) => {
      const action = actions[event.key];
      const isTyping = (event.target as Element).closest('input, textarea, dialog');
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }, []);
}

/** Moves the focus among the view's tasks, runs or files. */
export function step(by: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>('main [data-stop]')];
  stops[Math.max(0, stops.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}
