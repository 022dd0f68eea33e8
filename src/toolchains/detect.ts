import { detectCargo } from './cargo.ts';
import type { Detection } from './detection.ts';
import { Folder } from './folder.ts';
import { detectGo } from './go.ts';
import { detectJavaScript } from './javascript/detect.ts';
import { detectMaven } from './maven.ts';
import { detectPython } from './python.ts';

export type { Detection };

// Python comes before Cargo because a Rust extension module is tested from Python.
const DETECTORS = [detectJavaScript, detectGo, detectMaven, detectPython, detectCargo];

/** How to set up and test the project at `root`. Where ecosystems mix, the first that has tests wins. */
export function detectToolchain(root: string): Detection {
  const project = new Folder(root);
  let withoutTests: Detection | null = null;
  for (const detect of DETECTORS) {
    const detection = detect(project);
    if (detection?.test) return detection;
    withoutTests ??= detection;
  }
  return withoutTests ?? { name: null, missing: [] };
}
