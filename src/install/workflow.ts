export interface WorkflowPlan {
  runner: string;
  label: string;
  /** Where Constellation is installed from. */
  source: string;
  /** The repository's secrets that the runner needs. */
  secrets: string[];
}

export const WORKFLOW_FILE = '.github/workflows/constellation.yml';
export const STATE_KEY = 'CONSTELLATION_STATE_KEY';

/** At the versions that the runners are tested with. */
const AGENT_CLIS = new Map([
  ['claude', { spec: '@anthropic-ai/claude-code@2.1.358', secret: 'ANTHROPIC_API_KEY' }],
  ['codex', { spec: '@openai/codex@0.177.4', secret: 'CODEX_API_KEY' }],
  ['gemini', { spec: '@google/gemini-cli@0.72.0', secret: 'GEMINI_API_KEY' }],
  ['opencode', { spec: 'opencode-ai@1.19.5', secret: 'ANTHROPIC_API_KEY' }],
]);

/** No `run` line holds an expression: `constellation ci` reads the issue and the note from the event's file. */
export function renderWorkflow({ runner, label, source, secrets }: WorkflowPlan): string {
  const condition = `github.event_name == 'workflow_dispatch' || github.event.label.name == '${label.replaceAll("'", "''")}'`;
  const packages = ['"$SOURCE"', AGENT_CLIS.get(runner)?.spec].filter(Boolean).join(' ');
  return `name: Constellation

on:
  issues:
    types: [labeled]
  workflow_dispatch:
    inputs:
      issue:
        description: The number of an issue that was labelled before
        type: string
        required: true
      note:
        description: Your answer to a stop, or what is wrong with the pull request
        type: string
      accept-secrets:
        description: Push what the secret scan stopped at
        type: boolean
        default: false

permissions: {}

jobs:
  task:
    if: ${JSON.stringify(condition)}
    runs-on: ubuntu-latest
    timeout-minutes: 360
    concurrency:
      group: constellation-issue-${expression('github.event.issue.number || inputs.issue')}
      cancel-in-progress: false
    permissions:
      contents: write
      pull-requests: write
      # For a later job, which hands the pull request's failed checks back to the developer.
      checks: read
      statuses: read
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${expression('github.event.repository.default_branch')}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${Number.parseInt(process.versions.node, 10)}
          package-manager-cache: false
      # Add here whatever else your set-up and tests need.
      - name: Install Constellation
        env:
          SOURCE: ${JSON.stringify(source)}
        run: npm install --global ${packages}
      - name: Work on the issue
        id: work
        # Less than the job has, so that the last step still runs.
        timeout-minutes: 330
        env:
${environment(secrets)}
        # With exec, the signal of a cancellation reaches Constellation, and not only the shell.
        run: exec constellation ci run --runner ${runner}
      - name: Save the task and write the summary
        if: always() && steps.work.outcome != 'skipped'
        env:
${environment([])}
        run: constellation ci finish
`;
}

export function secretsFor(runner: string): string[] {
  const cli = AGENT_CLIS.get(runner);
  return cli ? [cli.secret] : [];
}

function environment(secrets: string[]): string {
  const named = [STATE_KEY, ...secrets].map((name) => `${name}: ${expression(`secrets.${name}`)}`);
  return [`GH_TOKEN: ${expression('github.token')}`, ...named].map((line) => ' '.repeat(10) + line).join('\n');
}

function expression(text: string): string {
  return `\${{ ${text} }}`;
}
