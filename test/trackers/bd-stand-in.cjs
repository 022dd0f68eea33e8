// A stand-in for `bd`, with the shapes, messages and exit codes that Beads 1.3.0 gave. It knows only the commands that
// the board and its tests use. The same tests run against a real bd where CONSTELLATION_TEST_BD names one.
const fs = require('node:fs');
const { parseArgs } = require('node:util');

const STORE = process.env.BD_STAND_IN_STORE;
const TEXT_FLAGS = 'limit status priority actor reason type parent title external-ref body-file'.split(' ');
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries([
    ...TEXT_FLAGS.map((name) => [name, { type: 'string' }]),
    ...['json', 'all', 'force'].map((name) => [name, { type: 'boolean' }]),
  ]),
});
const [verb, id] = positionals;
let issues = fs.existsSync(STORE) ? JSON.parse(fs.readFileSync(STORE, 'utf8')) : null;

const find = (wanted) => issues.find((issue) => issue.id === wanted);
const linked = (issue, type) =>
  (issue.dependencies ?? []).filter((edge) => edge.type === type).map((edge) => edge.depends_on_id);
const isOpen = (issue) => issue.status !== 'closed';
const childrenOf = (parent) => issues.filter((issue) => linked(issue, 'parent-child').includes(parent));
const openBlockers = (issue) => linked(issue, 'blocks').filter((other) => find(other) && isOpen(find(other)));
const blockedBy = (issue) => [
  ...openBlockers(issue),
  ...linked(issue, 'parent-child').filter((parent) => blockedBy(find(parent)).length > 0),
];
const bare = ({ dependencies, ...fields }) => fields;
const withParent = (issue) => ({ ...issue, parent: linked(issue, 'parent-child')[0] });

const COMMANDS = {
  init() {
    issues = [];
    save();
  },
  import() {
    for (const line of fs.readFileSync(0, 'utf8').split('\n').filter(Boolean)) add(JSON.parse(line));
    return {};
  },
  show() {
    const similar = issues.filter((issue) => issue.id.startsWith(id));
    const issue = find(id) ?? (similar.length === 1 ? similar[0] : null);
    if (!issue) fail(`Issue ${id} not found`, 'no issues found matching the provided IDs');
    const dependencies = issue.dependencies?.map((edge) => ({
      ...bare(find(edge.depends_on_id)),
      dependency_type: edge.type,
    }));
    return [{ ...withParent(issue), dependencies }];
  },
  list() {
    const rows = issues.filter((issue) => flags.all || isOpen(issue)).reverse();
    const cap = Number(process.env.BEADS_MAX_ROWS);
    if (rows.length > cap) fail(`Error: too many rows: ${cap + 1} found, BEADS_MAX_ROWS=${cap} exceeded.`, null, 2);
    rows.sort((a, b) => a.priority - b.priority);
    return rows.slice(0, Number(flags.limit ?? 50) || undefined).map(withParent);
  },
  blocked() {
    const rows = issues.filter(isOpen).map((issue) => ({ ...bare(issue), blocked_by: blockedBy(issue) }));
    return rows.filter((row) => row.blocked_by.length > 0);
  },
  update() {
    const issue = find(id) ?? fail(`Error resolving ${id}: no issue found matching "${id}"`);
    const { status = issue.status, priority = issue.priority } = flags;
    return [change(issue, { status, priority: Number(priority) })];
  },
  close() {
    const issue = find(id) ?? fail('', `resolving ID ${id}: no issue found matching "${id}"`);
    if (!isOpen(issue)) return [bare(issue)];
    const [children, blockers] = [childrenOf(id).filter(isOpen), openBlockers(issue)];
    if (issue.assignee && issue.assignee !== flags.actor)
      fail(
        `cannot close ${id}: assignee is "${issue.assignee}", actor is "unknown"; reclaim or use --force to override`,
      );
    if (children.length > 0)
      fail(
        `cannot close ${id}: ${children.length} open child issue(s); close children first or use --force to override`,
      );
    if (blockers.length > 0)
      fail(`cannot close blocked issue: ${id} is blocked by [${blockers.join(' ')}] (use --force to override)`);
    return [change(issue, { status: 'closed', close_reason: flags.reason ?? 'Closed' })];
  },
  create() {
    const { parent, title, type = 'task', priority = 2 } = flags;
    const bytes = Buffer.byteLength(title);
    if (bytes > 500) fail('', `validation failed: title must be 500 characters or less (got ${bytes})`);
    const child = `${parent}.${childrenOf(parent).length + 1}`;
    const issue = add({
      id: child,
      title,
      description: flags['body-file'] && fs.readFileSync(0, 'utf8'),
      issue_type: type,
      priority: Number(priority),
      external_ref: flags['external-ref'],
      dependencies: [{ issue_id: child, depends_on_id: parent, type: 'parent-child' }],
    });
    return bare(issue);
  },
  delete() {
    issues = issues.filter((issue) => issue.id !== id);
    save();
    return { deleted: id };
  },
};

function add(fields) {
  const now = new Date().toISOString().replace(/\.\d+/, '');
  issues.push({ status: 'open', created_at: now, updated_at: now, ...fields });
  save();
  return issues.at(-1);
}

function change(issue, fields) {
  Object.assign(issue, fields);
  save();
  return bare(issue);
}

function save() {
  fs.writeFileSync(`${STORE}.${process.pid}`, JSON.stringify(issues));
  fs.renameSync(`${STORE}.${process.pid}`, STORE);
  if (process.env.BD_EXPORT_AUTO === 'true')
    fs.writeFileSync('.beads/issues.jsonl', issues.map((issue) => `${JSON.stringify(issue)}\n`).join(''));
}

function print(data) {
  const versioned = Array.isArray(data) ? data : { ...data, schema_version: 1 };
  console.log(JSON.stringify(process.env.BD_JSON_ENVELOPE ? { data, schema_version: 1 } : versioned, null, 2));
}

function fail(text, error, exitCode = 1) {
  if (text) console.error(text);
  if (error) print({ error });
  process.exit(exitCode);
}

if (!issues && verb !== 'init') fail('Error: no beads database found');
const answer = COMMANDS[verb]();
if (answer) print(answer);
