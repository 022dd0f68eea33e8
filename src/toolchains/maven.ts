import type { Detection } from './detection.ts';
import type { Folder } from './folder.ts';
import { words } from './shell.ts';

const JACOCO = 'org.jacoco:jacoco-maven-plugin:0.8.14';
// Surefire takes paths from the test source folder, with commas between them.
const CLASSES_OF_FILES = String.raw`"$(printf '%s\n' {files} | sed -E 's|.*src/test/[^/]*/||; s|\.[a-z]+$||' | paste -sd, -)"`;

export function detectMaven(project: Folder): Detection | null {
  if (!project.has('pom.xml')) return null;
  const pom = project.read('pom.xml').replace(/<!--.*?-->/gs, '');
  const modules = pom.includes('<module>') ? '**/' : '';
  // A failure would otherwise skip the later modules and the coverage report. The JUnit files still show it.
  const maven = `${project.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode -Dmaven.test.failure.ignore=true clean`;
  const hasCoverage = acceptsAgent(pom);
  return {
    name: 'maven',
    test: {
      command: words(maven, hasCoverage ? `${JACOCO}:prepare-agent test ${JACOCO}:report` : 'test'),
      junit: `${modules}target/surefire-reports/TEST-*.xml`,
      ...(hasCoverage && { lcov: `${modules}target/site/jacoco/jacoco.xml` }),
      select: `${maven} test -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false -Dtest=${CLASSES_OF_FILES}`,
    },
    missing: [],
  };
}

/** JaCoCo's agent arrives through the `argLine` property, which a fixed `<argLine>` of Surefire's shuts out. */
function acceptsAgent(pom: string): boolean {
  const plugins = pom.match(/<plugin>.*?<\/plugin>/gs) ?? [];
  const surefire = plugins.filter((plugin) => plugin.includes('maven-surefire-plugin')).join('');
  return (surefire.match(/<argLine>.*?<\/argLine>/gs) ?? []).every((line) => /[@$]\{argLine\}/.test(line));
}
