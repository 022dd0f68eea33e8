// The board is one JSON text, and V8 holds no string of more than 512 MB.

export const MOST_BYTES = 256 * 2 ** 20;
export const MOST_TASK_FILE_BYTES = 4 * 2 ** 20;
export const MOST_ITEMS = 500_000;
/** Of JSON. Real exports have under ten, and some thousands would overflow the stack. */
export const MOST_LEVELS = 100;
