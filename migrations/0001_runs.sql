-- A released migration never changes: its checksum is stored in every database.
-- Times are milliseconds since 1970. Ids are never used twice.
-- There are no foreign keys, because a deleted run's rows are removed a few at a time.

CREATE TABLE runs (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    name            TEXT NOT NULL,
    state           TEXT NOT NULL CHECK (state IN ('running', 'paused', 'finished', 'stopped', 'failed')),
    message         TEXT,                       -- why it finished or failed
    config          TEXT NOT NULL,              -- the run file as JSON, defaults filled in
    game_type       TEXT NOT NULL,
    features        TEXT NOT NULL,
    from_tune       INTEGER NOT NULL,           -- 1 if the `tune` command began it
    version         TEXT NOT NULL,              -- of the hivetune that last played it
    signature       INTEGER NOT NULL,           -- that engine's bench signature
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    generation      INTEGER NOT NULL DEFAULT 0, -- generations rated so far
    champion_id     INTEGER,
    games           INTEGER NOT NULL DEFAULT 0, -- running totals, without ad-hoc matches
    forfeits        INTEGER NOT NULL DEFAULT 0,
    cpu_seconds     REAL NOT NULL DEFAULT 0,
    elapsed_seconds REAL NOT NULL DEFAULT 0     -- on the clock, while running
) STRICT;

-- A run on random openings has no row here.
CREATE TABLE books (
    run_id INTEGER PRIMARY KEY,
    report TEXT NOT NULL,                       -- JSON: what each stage of the pipeline kept
    book   TEXT NOT NULL                        -- a book file
) STRICT;

-- What a run needs to go on from its newest generation. Older ones are not kept.
CREATE TABLE checkpoints (
    run_id     INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL,
    state      TEXT NOT NULL                    -- JSON
) STRICT;

-- Everyone who plays. Generation 0 holds `hand`, the other yardsticks and the starts.
CREATE TABLE individuals (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id     INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    role       TEXT NOT NULL CHECK (role IN ('hand', 'yardstick', 'start', 'member', 'challenger')),
    origin     TEXT,                            -- how the strategy made a member or challenger
    name       TEXT NOT NULL,
    parents    TEXT NOT NULL,                   -- JSON array of ids
    player     TEXT,                            -- JSON, for a yardstick that has no weights
    weights    BLOB
) STRICT;
CREATE INDEX individuals_by_generation ON individuals (run_id, generation);
CREATE INDEX individuals_by_run ON individuals (run_id);

-- A numbered series of pairs. All but tournaments set one individual, A, against another, B.
CREATE TABLE contests (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id         INTEGER NOT NULL,            -- for an ad-hoc match, A's run
    generation     INTEGER NOT NULL,
    kind           TEXT NOT NULL CHECK (kind IN ('tournament', 'challenge', 'proof', 'final', 'match')),
    a_id           INTEGER,
    b_id           INTEGER,
    state          TEXT NOT NULL CHECK (state IN ('running', 'finished', 'stopped', 'failed')),
    verdict        TEXT,                        -- 'won' or 'lost' for a challenge; the cause if failed
    search         TEXT NOT NULL,               -- in words
    config         TEXT,                        -- JSON, for an ad-hoc match
    created_at     INTEGER NOT NULL,
    planned_pairs  INTEGER NOT NULL,
    games          INTEGER NOT NULL DEFAULT 0,  -- running totals
    white_wins     INTEGER NOT NULL DEFAULT 0,
    black_wins     INTEGER NOT NULL DEFAULT 0,
    draws          INTEGER NOT NULL DEFAULT 0,
    plies          INTEGER NOT NULL DEFAULT 0,
    forfeits       INTEGER NOT NULL DEFAULT 0,
    cpu_seconds    REAL NOT NULL DEFAULT 0,
    wins           INTEGER NOT NULL DEFAULT 0,  -- from here on, A's side; unused in a tournament
    losses         INTEGER NOT NULL DEFAULT 0,
    p0             INTEGER NOT NULL DEFAULT 0,  -- pairs by half-points
    p1             INTEGER NOT NULL DEFAULT 0,
    p2             INTEGER NOT NULL DEFAULT 0,
    p3             INTEGER NOT NULL DEFAULT 0,
    p4             INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX contests_by_generation ON contests (run_id, generation);
CREATE INDEX contests_by_kind ON contests (kind, run_id);
CREATE INDEX contests_by_a ON contests (a_id) WHERE a_id IS NOT NULL;

-- id = contest << 21 | pair << 1 | (1 if A is Black), so that a game can be stored only once
-- and a contest's games are one range of ids.
CREATE TABLE games (
    id       INTEGER PRIMARY KEY,
    run_id   INTEGER NOT NULL,
    white_id INTEGER NOT NULL,
    black_id INTEGER NOT NULL,
    outcome  INTEGER NOT NULL,                  -- White's half-points: 2, 1 or 0
    ending   INTEGER NOT NULL,                  -- 0 surrounded, 1 repetition, 2 ply limit, 3 forfeit
    plies    INTEGER NOT NULL,
    opening_plies INTEGER NOT NULL,
    opening  INTEGER,                           -- the key of a book line
    fault    TEXT                               -- why the loser forfeited
) STRICT;
CREATE INDEX games_by_white ON games (white_id);
CREATE INDEX games_by_black ON games (black_id);
CREATE INDEX games_by_result ON games (run_id, ending, outcome);

-- Apart from `games`, so that dropping old moves frees whole pages.
CREATE TABLE moves (
    game_id INTEGER PRIMARY KEY,
    moves   BLOB NOT NULL                       -- two bytes a ply, little-endian
) STRICT;

-- One row for each rated generation. Its games are counted in its tournament's row.
CREATE TABLE generations (
    run_id          INTEGER NOT NULL,
    generation      INTEGER NOT NULL,           -- from 1
    contest_id      INTEGER NOT NULL,
    finished_at     INTEGER NOT NULL,
    champion_id     INTEGER NOT NULL,           -- after this generation's challenge
    elo_min         REAL NOT NULL,              -- of the members, with `hand` at 0
    elo_median      REAL NOT NULL,
    elo_max         REAL NOT NULL,
    elo_mean        REAL NOT NULL,
    elo_low         REAL NOT NULL,              -- 95% interval of the mean
    elo_high        REAL NOT NULL,
    elo_spread      REAL NOT NULL,              -- standard deviation
    diversity       REAL NOT NULL,              -- of the genes, in units of each feature's scale
    total_games     INTEGER NOT NULL,           -- the run's totals when it was rated
    total_cpu_seconds     REAL NOT NULL,
    total_elapsed_seconds REAL NOT NULL,
    mean_weights    BLOB NOT NULL,
    PRIMARY KEY (run_id, generation)
) STRICT;

-- A tournament's standings: its members and its anchors.
CREATE TABLE ratings (
    run_id        INTEGER NOT NULL,
    generation    INTEGER NOT NULL,
    individual_id INTEGER NOT NULL,
    rank          INTEGER,                      -- from 1 among members; NULL for an anchor
    elo           REAL NOT NULL,
    elo_low       REAL NOT NULL,
    elo_high      REAL NOT NULL,
    wins          INTEGER NOT NULL,
    draws         INTEGER NOT NULL,
    losses        INTEGER NOT NULL,
    PRIMARY KEY (run_id, generation, individual_id)
) STRICT, WITHOUT ROWID;

-- The hall of fame. The first start reigns from generation 0.
CREATE TABLE champions (
    run_id        INTEGER NOT NULL,
    generation    INTEGER NOT NULL,
    individual_id INTEGER NOT NULL,
    PRIMARY KEY (run_id, generation)
) STRICT, WITHOUT ROWID;

-- Tournament results for each book line.
CREATE TABLE openings (
    run_id     INTEGER NOT NULL,
    key        INTEGER NOT NULL,
    moves      BLOB NOT NULL,
    pairs      INTEGER NOT NULL,
    white_wins INTEGER NOT NULL,
    black_wins INTEGER NOT NULL,
    draws      INTEGER NOT NULL,
    alike      INTEGER NOT NULL,                -- pairs whose two games had the same outcome
    plies      INTEGER NOT NULL,
    PRIMARY KEY (run_id, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id  INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    kind    TEXT NOT NULL,                      -- state, champion, proof, fault or warning
    message TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_run ON events (run_id);

-- Deleted runs whose other rows have yet to be removed.
CREATE TABLE purges (
    run_id INTEGER PRIMARY KEY
) STRICT;
