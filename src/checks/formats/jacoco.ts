import type { XmlElement } from '@rgrove/parse-xml';
import type { LineHits } from './line-hits.ts';
import type { ReportPaths } from './report-paths.ts';
import { childElements, readXml } from './xml.ts';

const SOURCE_FOLDERS = ['src/main/java', 'src/main/kotlin', 'src/main/groovy', 'src/main/scala', 'src'];

/** Reads JaCoCo's XML report. It counts instructions, not visits, so a line that ran has one hit. */
export function readJacoco(text: string, paths: ReportPaths, what: string): LineHits[] {
  const report = readXml(text, what);
  if (report.name !== 'report') throw new Error(`${what} starts with <${report.name}>; expected lcov or JaCoCo's XML`);
  return packagesOf(report).flatMap((javaPackage) =>
    childElements(javaPackage, 'sourcefile').map((source): LineHits => {
      const path = [javaPackage.attributes.name, source.attributes.name].filter(Boolean).join('/');
      return {
        file: paths.findFirst(SOURCE_FOLDERS.map((folder) => `${folder}/${path}`)),
        lines: childElements(source, 'line').map(({ attributes: { nr = '', ci = '' } }) => {
          if (!/^\d+$/.test(nr)) throw new Error(`${what} has a line of ${path} with no number`);
          return [Number(nr), Number(ci) > 0 ? 1 : 0];
        }),
      };
    }),
  );
}

function packagesOf(parent: XmlElement): XmlElement[] {
  return [...childElements(parent, 'package'), ...childElements(parent, 'group').flatMap(packagesOf)];
}
