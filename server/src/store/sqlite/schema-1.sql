-- The events of unfinished games, a row for each write. It has no index, so that a commit for many
-- rooms dirties only the last page; the writer remembers which rows are whose.
CREATE TABLE journal (
    id     INTEGER PRIMARY KEY,
    room   TEXT NOT NULL,
    rev    INTEGER NOT NULL,
    events BLOB NOT NULL
) STRICT;

-- Finished games, each with its journal in one piece.
CREATE TABLE archive (
    id          INTEGER PRIMARY KEY,
    room        TEXT NOT NULL UNIQUE,
    rev         INTEGER NOT NULL,
    finished_ms INTEGER NOT NULL,
    -- 0 kept, 1 abandoned, 2 bots only, 3 imported
    retention   INTEGER NOT NULL,
    events      BLOB NOT NULL
) STRICT;
CREATE INDEX archive_expiry ON archive (retention, finished_ms) WHERE retention <> 0;

-- Who sat in each game that is kept for good.
CREATE TABLE history (
    player     TEXT NOT NULL,
    game       INTEGER NOT NULL,
    is_private INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE players (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    seen_ms   INTEGER NOT NULL,
    -- An account, or named in a game that is kept, and so never expired.
    is_kept   INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX players_expiry ON players (seen_ms) WHERE is_kept = 0;

CREATE TABLE tokens (
    sha256 BLOB PRIMARY KEY,
    player TEXT NOT NULL REFERENCES players ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE accounts (
    player   TEXT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    -- argon2id, in the PHC format
    password TEXT NOT NULL,
    is_bot   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player     TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game       TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    games      INTEGER NOT NULL,
    moved_ms   INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;

-- What each rated game did to each of its players, rounded as it is shown.
CREATE TABLE rating_changes (
    player   TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game     TEXT NOT NULL,
    archived INTEGER NOT NULL,
    rating   INTEGER NOT NULL,
    change   INTEGER NOT NULL,
    PRIMARY KEY (player, game, archived)
) STRICT, WITHOUT ROWID;

CREATE TABLE sanctions (
    -- 0 ban, 1 mute
    penalty  INTEGER NOT NULL,
    -- A player's id, with their name at the time; or a range of addresses, with no name.
    subject  TEXT NOT NULL,
    name     TEXT,
    -- The addresses that a ban covers, as CIDR ranges with spaces between.
    ranges   TEXT NOT NULL,
    until_ms INTEGER,
    PRIMARY KEY (penalty, subject)
) STRICT, WITHOUT ROWID;

-- One row, rewritten to learn whether a failing disk works again.
CREATE TABLE probe (
    id    INTEGER PRIMARY KEY,
    noise BLOB NOT NULL
) STRICT;
