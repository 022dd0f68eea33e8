import fc from 'fast-check';

// Settings files as people really have them, for every file that `install` edits.

const sometimes = (shape) => fc.record(shape, { requiredKeys: [], noNullPrototype: true });
const list = (...items) => fc.subarray(items);
const USERS_HOOK = { type: 'command', command: 'other hook stop --harness claude' };
const groups = list({ matcher: '', hooks: [USERS_HOOK] }, { hooks: [] });
const servers = sometimes({ mine: fc.constant({ command: 'node', args: ['a // b', '😀'] }) });
const hooks = sometimes({ Stop: groups, AfterAgent: groups, SessionStart: groups, PreToolUse: groups });
const folders = list('../docs', '../other.worktrees');

const JSON_DATA = {
  '.mcp.json': sometimes({ mcpServers: servers }),
  '.claude/settings.json': sometimes({
    permissions: sometimes({ allow: list('Bash(ls)', 'Read'), additionalDirectories: folders }),
    hooks,
    model: fc.constant('opus'),
  }),
  '.codex/hooks.json': sometimes({ hooks }),
  '.gemini/settings.json': sometimes({
    hooks,
    mcpServers: servers,
    context: sometimes({ includeDirectories: folders }),
  }),
  'opencode.json': sometimes({
    mcp: servers,
    permission: fc.oneof(
      fc.constant('ask'),
      sometimes({ external_directory: sometimes({ '*': fc.constant('deny') }) }),
    ),
  }),
  '.cursor/mcp.json': sometimes({ mcpServers: servers }),
  '.cursor/hooks.json': fc.record({ version: fc.constant(1), hooks: sometimes({ stop: list(USERS_HOOK) }) }),
};

const TOML_SERVERS = [
  '',
  '[mcp_servers]\n',
  '[mcp_servers.mine]\ncommand = "node" # note 1\n',
  '[mcp_servers]\nmine = {command="node"}\n# note 1\n',
];
const TOML_SANDBOXES = [
  '',
  '[sandbox_workspace_write] # note 2\n',
  '[sandbox_workspace_write]\n# note 2\nnetwork_access = true\n# note 3\n',
  '[sandbox_workspace_write]\nwritable_roots = []\n',
  "[sandbox_workspace_write]\nwritable_roots = [ '/a' ] # note 2\n",
  '[sandbox_workspace_write]\nwritable_roots = [\n    "/a", # note 2\n]\n',
];
const TOML_WITHOUT_HEADERS = [
  'mcp_servers = { mine = { command = "node" } }\nsandbox_workspace_write = { network_access = true }\n',
  'mcp_servers.mine.command = "node"\nsandbox_workspace_write.network_access = true # note 2\n',
];

const tomlText = fc.oneof(
  fc.constantFrom(...TOML_WITHOUT_HEADERS),
  fc
    .tuple(
      fc.constantFrom('', '# note 0\nmodel = "m"\n'),
      fc.constantFrom(...TOML_SERVERS),
      fc.constantFrom(...TOML_SANDBOXES),
    )
    .chain(([top, ...tables]) =>
      fc.shuffledSubarray(tables, { minLength: 2 }).map((order) => [top, ...order].join('\n')),
    ),
);

const layout = fc.record({
  indent: fc.constantFrom('  ', '    ', '\t'),
  inlineFrom: fc.constantFrom(0, 1, 2, 9),
  gap: fc.constantFrom('', ' '),
  comments: fc.boolean(),
  trailingCommas: fc.boolean(),
});

function jsonText(data, { indent, inlineFrom, gap, comments, trailingCommas }) {
  let notes = 0;
  const print = (value, depth) => {
    if (typeof value !== 'object') return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    const members = Object.entries(value).map(([key, inner], index, all) => {
      const comma = trailingCommas || index < all.length - 1 ? ',' : '';
      return `${Array.isArray(value) ? '' : `"${key}":${gap}`}${print(inner, depth + 1)}${comma}`;
    });
    if (depth >= inlineFrom) return [open, ...members, ...(comments ? [`/* note ${notes++} */`] : []), close].join(gap);
    const lines = members.map(
      (member) => `${indent.repeat(depth + 1)}${member}${comments ? ` // note ${notes++}` : ''}\n`,
    );
    return `${open}\n${lines.join('')}${indent.repeat(depth)}${close}`;
  };
  return print(data, 0);
}

const saved = (text) =>
  fc
    .tuple(fc.constantFrom('', '\uFEFF'), text, fc.constantFrom('', '\n', '\n\n'), fc.constantFrom('\n', '\r\n'))
    .map(([mark, body, end, lineEnd]) => (mark + body.trimEnd() + end).replaceAll('\n', lineEnd));

const jsonFile = (data) =>
  fc.oneof(
    { weight: 9, arbitrary: fc.tuple(data, layout).map((both) => jsonText(...both)) },
    { weight: 1, arbitrary: fc.constantFrom('', '// note 0') },
  );

export const settingsFiles = sometimes({
  ...Object.fromEntries(Object.entries(JSON_DATA).map(([file, data]) => [file, saved(jsonFile(data))])),
  '.codex/config.toml': saved(tomlText),
});
