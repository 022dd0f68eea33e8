import { claude } from './clis.ts';
import { testRunner } from './scenarios.ts';

testRunner(claude);
