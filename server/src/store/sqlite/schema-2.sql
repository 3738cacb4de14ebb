-- Work that the migration has yet to finish, a batch at a time. See BACKFILLS in migration.rs.
CREATE TABLE backfills (
    task    TEXT PRIMARY KEY,
    -- The last id that has been dealt with.
    done_to INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

ALTER TABLE journal ADD COLUMN checksum INTEGER;

-- One row, rewritten with each commit: which rows the journal should have. See tally.rs.
CREATE TABLE journal_tally (
    id       INTEGER PRIMARY KEY,
    buckets  BLOB NOT NULL,
    -- Rooms that may have lost rows, as codes with spaces between.
    suspects TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- A row for each game in the archive. It is apart, so that a page of history reads no journal, and
-- the migration rewrites none.
CREATE TABLE archive_meta (
    game             INTEGER PRIMARY KEY REFERENCES archive ON DELETE CASCADE,
    room             TEXT NOT NULL,
    finished_ms      INTEGER NOT NULL,
    -- Empty for a game that is in nobody's history.
    summary          BLOB NOT NULL,
    summary_checksum INTEGER NOT NULL,
    game_checksum    INTEGER NOT NULL
) STRICT;
INSERT INTO backfills (task) VALUES ('archive');

-- In the order of the leaderboard, where provisional ratings come last.
CREATE INDEX ratings_by_rank ON ratings (game, games < 10, rating DESC);
