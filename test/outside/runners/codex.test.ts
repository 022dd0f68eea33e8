import { codex } from './clis.ts';
import { testRunner } from './scenarios.ts';

testRunner(codex);
