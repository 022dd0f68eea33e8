import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// Installs the dependencies where they are missing. Plain JavaScript, as tsx is one of them.

/** @type {(cwd: string, flags: string) => void} */
const install = (cwd, flags) => {
  execSync(`npm ci --global=false --prefix=. --ignore-scripts ${flags}`, { cwd, stdio: 'inherit' });
};

// During `npm install --global <git URL>`, npm replaces the folder that it is installing into with a link to
// its temporary clone, which it then deletes. Put the folder back, so that the package has somewhere to land.
const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isGitInstall } = process.env;
const target = prefix && join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'constellation');
const isLinked =
  isGitInstall &&
  target &&
  existsSync(target) &&
  lstatSync(target).isSymbolicLink() &&
  realpathSync(target) === realpathSync('.');
// First, since npm may still be unpacking dependencies through the link, into the very folder that we fill next.
if (isLinked) {
  unlinkSync(target);
  mkdirSync(target);
}

if (!existsSync('node_modules/tsx')) install('.', '--include=dev');

if (isLinked) {
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(file, join(target, file));
  install(target, '--omit=dev');
}
