-- The networks that a run's individuals share.
CREATE TABLE networks (
    run_id  INTEGER NOT NULL,
    id      TEXT NOT NULL,                      -- the SHA-256 of `network`
    network BLOB NOT NULL,                      -- as in a network file, but not in base 64
    PRIMARY KEY (id, run_id)
) STRICT;

-- Its score is that of its weights plus that of this network.
ALTER TABLE individuals ADD COLUMN network TEXT;

-- The search score of each ply for its mover: a little-endian float, or NaN for none.
ALTER TABLE moves ADD COLUMN scores BLOB;

-- What to try next, once the run has stopped gaining.
ALTER TABLE runs ADD COLUMN advice TEXT;

-- Contests gain the kind 'ladder'. SQLite cannot change a CHECK, so the table is made anew.
CREATE TABLE new_contests (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id         INTEGER NOT NULL,
    generation     INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    a_id           INTEGER,
    b_id           INTEGER,
    state          TEXT NOT NULL CHECK (state IN ('running', 'finished', 'stopped', 'failed')),
    verdict        TEXT,
    search         TEXT NOT NULL,
    config         TEXT,
    created_at     INTEGER NOT NULL,
    planned_pairs  INTEGER NOT NULL,
    games          INTEGER NOT NULL DEFAULT 0,
    white_wins     INTEGER NOT NULL DEFAULT 0,
    black_wins     INTEGER NOT NULL DEFAULT 0,
    draws          INTEGER NOT NULL DEFAULT 0,
    plies          INTEGER NOT NULL DEFAULT 0,
    forfeits       INTEGER NOT NULL DEFAULT 0,
    cpu_seconds    REAL NOT NULL DEFAULT 0,
    wins           INTEGER NOT NULL DEFAULT 0,
    losses         INTEGER NOT NULL DEFAULT 0,
    p0             INTEGER NOT NULL DEFAULT 0,
    p1             INTEGER NOT NULL DEFAULT 0,
    p2             INTEGER NOT NULL DEFAULT 0,
    p3             INTEGER NOT NULL DEFAULT 0,
    p4             INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO new_contests SELECT * FROM contests;
-- The ids of deleted contests stay used.
DELETE FROM sqlite_sequence WHERE name = 'new_contests';
UPDATE sqlite_sequence SET name = 'new_contests' WHERE name = 'contests';
DROP TABLE contests;
ALTER TABLE new_contests RENAME TO contests;
CREATE INDEX contests_by_generation ON contests (run_id, generation);
CREATE INDEX contests_by_kind ON contests (kind, run_id);
CREATE INDEX contests_by_a ON contests (a_id) WHERE a_id IS NOT NULL;
CREATE INDEX contests_by_run ON contests (run_id);
