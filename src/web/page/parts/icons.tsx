import type { JSX } from 'preact';

const PATHS = {
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.5 10.5 14 14',
  plus: 'M8 3v10M3 8h10',
  check: 'm3 8.5 3.2 3.2L13 4.5',
  cross: 'm4 4 8 8M12 4l-8 8',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3v10l8-5Z',
  eye: 'M1.5 8Q4 3.5 8 3.5T14.5 8Q12 12.5 8 12.5T1.5 8ZM9.5 8a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z',
  copy: 'M6 6h7.5v7.5H6ZM10 3.5v-1H2.5V10h1',
  branch: 'M4.5 2.5v11M11.5 3.5v2q0 3-3 3t-4 3',
  outward: 'M5 11l6-6M6 5h5v5',
  dark: 'M13.5 9.5a5.7 5.7 0 1 1-7-7 4.6 4.6 0 0 0 7 7Z',
  light:
    'M10.5 8a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0ZM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Stars(): JSX.Element {
  return (
    <svg class="stars" viewBox="0 0 168 84" aria-hidden="true">
      <path class="threads" d="M14 62 48 22l36 32 34-22 36 14" />
      <path class="bright" d="M14 62h0M48 22h0M84 54h0M118 32h0M154 46h0" />
      <path class="faint" d="M18 24h0M52 70h0M88 12h0M124 70h0M146 12h0" />
    </svg>
  );
}
