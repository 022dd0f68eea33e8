import { PAGE } from '../limits.ts';

export function pageSize(limit = PAGE.usual): number {
  return Math.min(limit, PAGE.most);
}

/** `rows` come from a query for one more than `pageSize`, which tells whether there are more. */
export function fillPage<Row>(rows: Row[], limit?: number): { page: Row[]; more: boolean } {
  const page: Row[] = [];
  let characters = 0;
  for (const row of rows.slice(0, pageSize(limit))) {
    characters += JSON.stringify(row).length;
    if (characters > PAGE.characters && page.length > 0) break;
    page.push(row);
  }
  return { page, more: page.length < rows.length };
}
