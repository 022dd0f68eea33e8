import { crc32 } from 'node:zlib';
import type { Item } from '../core/schema.ts';

/** What an import sets on an item. */
export const FIELDS = ['title', 'description', 'priority', 'state', 'after', 'criteria'] as const;
export type Field = (typeof FIELDS)[number];

export function checksum(value: string | string[] | undefined): number {
  return crc32(Array.isArray(value) ? value.join('\n') : (value ?? ''));
}

/** The checksum of a field as it was last imported; for an item that came another way, as it stands. */
export function lastSeen(item: Item, field: Exclude<Field, 'criteria'>): number {
  return item.imported?.[field] ?? checksum(item[field]);
}
