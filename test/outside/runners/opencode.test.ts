import { opencode } from './clis.ts';
import { testRunner } from './scenarios.ts';

testRunner(opencode);
