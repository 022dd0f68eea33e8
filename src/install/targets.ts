import { installCi, uninstallCi } from './ci.ts';

/** What `install` can write, and how `uninstall` takes it back. */
export const TARGETS = {
  ci: { install: installCi, uninstall: uninstallCi },
};

export const TARGET_NAMES = Object.keys(TARGETS) as (keyof typeof TARGETS)[];
