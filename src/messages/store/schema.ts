export const FORMAT_VERSION = 1;

/** Times are milliseconds since 1970. */
export const SCHEMA = `
CREATE TABLE members (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, description TEXT
);
-- Every name that a member has had, since its harness and its token go on using the first.
CREATE TABLE names (name TEXT PRIMARY KEY, member INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO members (id, name, kind) VALUES (1, 'person', 'person'), (2, 'board', 'board');
INSERT INTO names SELECT name, id FROM members;

CREATE TABLE sessions (
  member INTEGER, id TEXT, state TEXT NOT NULL, seen INTEGER NOT NULL, doing TEXT, blocked_on TEXT,
  PRIMARY KEY (member, id)
) WITHOUT ROWID;
CREATE INDEX sessions_by_time ON sessions (member, seen);

CREATE TABLE channels (name TEXT PRIMARY KEY, messages INTEGER NOT NULL, latest INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE joined (member INTEGER, channel TEXT, PRIMARY KEY (member, channel)) WITHOUT ROWID;

-- A row with neither channel nor recipient is the title and summary of a bundle.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, sender INTEGER NOT NULL, session TEXT, kind TEXT NOT NULL,
  channel TEXT, recipient INTEGER, reply_to INTEGER, once TEXT, text TEXT NOT NULL, with_breaks TEXT
);
CREATE INDEX messages_by_channel ON messages (channel) WHERE channel IS NOT NULL;
CREATE INDEX decisions ON messages (channel, kind) WHERE kind = 'decision';
CREATE INDEX replies ON messages (reply_to) WHERE reply_to IS NOT NULL;
CREATE UNIQUE INDEX posted_once ON messages (once) WHERE once IS NOT NULL;
CREATE TABLE bundles (id INTEGER PRIMARY KEY, files TEXT NOT NULL);

-- with_breaks is set only where the text has words that no space sets apart.
CREATE VIEW searchable AS SELECT id, coalesce(with_breaks, text) AS text FROM messages;
CREATE VIRTUAL TABLE words USING fts5(
  text, content = searchable, content_rowid = id, columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER index_words AFTER INSERT ON messages BEGIN
  INSERT INTO words (rowid, text) SELECT id, text FROM searchable WHERE id = new.id;
END;

-- Unread items only. One with a session is that session's for as long as it lives.
CREATE TABLE inbox (
  member INTEGER, message INTEGER, why TEXT NOT NULL, session TEXT, surfaced INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (member, message)
) WITHOUT ROWID;
CREATE INDEX unsurfaced ON inbox (member, message) WHERE surfaced = 0;
-- Mentions of names that nobody has yet.
CREATE TABLE unclaimed (name TEXT, message INTEGER, PRIMARY KEY (name, message)) WITHOUT ROWID;

-- The loop cap's count for two agents, wherever they write, and the channel in which they last did.
-- addressed_turns and addresser are turns and speaker as of the last message that reached the other's inbox.
CREATE TABLE exchanges (
  low INTEGER, high INTEGER, turns INTEGER NOT NULL, speaker TEXT, addressed_turns INTEGER NOT NULL DEFAULT 0,
  addresser TEXT, channel TEXT, message INTEGER NOT NULL, at INTEGER NOT NULL,
  PRIMARY KEY (low, high)
) WITHOUT ROWID;

PRAGMA user_version = ${FORMAT_VERSION};
`;
