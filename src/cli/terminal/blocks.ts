// What a command shows, as data. Colour is a property of a span and never part of its text, so every text can be
// made harmless on its way out.

export type Tone = 'plain' | 'heading' | 'quiet' | 'good' | 'bad' | 'attention' | 'active' | 'command';

export interface Span {
  text: string;
  tone: Tone;
  /** It is never broken over lines. */
  whole?: boolean;
}

export type Cell = string | Span | (string | Span)[];

/** Rows whose cells line up. A row's last cell stands outside the columns, and takes the rest of the line. */
export interface Block {
  rows: Cell[][];
  indent?: number;
  /** Cuts a last cell that is too long, where it would otherwise be wrapped. */
  clips?: boolean;
  /** The columns from this one on hold figures, and are set to the right. */
  figuresFrom?: number;
}

export const GAP: Block = { rows: [['']] };

export function toned(tone: Tone, text: string): Span {
  return { text, tone };
}

/** A command line of ours, in one piece so that it can be copied. */
export function command(text: string): Span {
  return { text, tone: 'command', whole: true };
}

export function line(cell: Cell, indent = 0): Block {
  return { rows: [[cell]], indent };
}

export function paragraph(text: string, indent = 0): Block {
  return { rows: text.split('\n').map((each) => [each]), indent };
}

/** Nothing, where the body is empty. */
export function section(title: string | Span, body: Block[], aside: Cell = ''): Block[] {
  if (body.every(({ rows }) => rows.length === 0)) return [];
  return [{ rows: [[typeof title === 'string' ? toned('heading', title) : title, aside]] }, ...body];
}

/** The parts that hold anything, with a blank line between them. */
export function spaced(...parts: Block[][]): Block[] {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? [GAP, ...part] : part));
}

export function joined(parts: (string | Span)[], separator: string): (string | Span)[] {
  return parts.flatMap((part, index) => (index > 0 ? [toned('quiet', separator), part] : [part]));
}
