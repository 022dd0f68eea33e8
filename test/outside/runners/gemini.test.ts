import { gemini } from './clis.ts';
import { testRunner } from './scenarios.ts';

testRunner(gemini);
