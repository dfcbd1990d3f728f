-- Runs and matches are both jobs. A row that either may own names it by `job_kind`, which is
-- 'run' or 'match', and `job_id`. Until now a match went by minus its id as a `run_id`.

ALTER TABLE books RENAME TO old_books;
CREATE TABLE books (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    report   TEXT NOT NULL,                     -- JSON: what each stage of the pipeline kept
    book     TEXT NOT NULL,                     -- a book file
    PRIMARY KEY (job_kind, job_id)
) STRICT;
INSERT INTO books SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), report, book FROM old_books;
DROP TABLE old_books;

ALTER TABLE networks RENAME TO old_networks;
CREATE TABLE networks (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    id       TEXT NOT NULL,                     -- the SHA-256 of `network`
    network  BLOB NOT NULL,                     -- as in a network file, but not in base 64
    PRIMARY KEY (id, job_kind, job_id)
) STRICT;
INSERT INTO networks
SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), id, network FROM old_networks;
DROP TABLE old_networks;

ALTER TABLE feature_files RENAME TO old_feature_files;
CREATE TABLE feature_files (
    job_kind   TEXT NOT NULL,
    job_id     INTEGER NOT NULL,
    id         TEXT NOT NULL,                   -- the SHA-256 of `definition`
    definition TEXT NOT NULL,                   -- the file as JSON
    PRIMARY KEY (id, job_kind, job_id)
) STRICT;
INSERT INTO feature_files
SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), id, definition FROM old_feature_files;
DROP TABLE old_feature_files;

ALTER TABLE engine_setups RENAME TO old_engine_setups;
CREATE TABLE engine_setups (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    id       TEXT NOT NULL,                     -- the SHA-256 of `setup`
    setup    TEXT NOT NULL,                     -- JSON
    PRIMARY KEY (id, job_kind, job_id)
) STRICT;
INSERT INTO engine_setups
SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), id, setup FROM old_engine_setups;
DROP TABLE old_engine_setups;

ALTER TABLE engine_builds RENAME TO old_engine_builds;
CREATE TABLE engine_builds (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    engine   TEXT NOT NULL,                     -- JSON: its directory, command and other settings
    build    TEXT NOT NULL,                     -- JSON: the hashes of its files, and its greeting
    PRIMARY KEY (job_kind, job_id, engine)
) STRICT;
INSERT INTO engine_builds
SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), engine, json_object('hash', hash, 'id', engine_id)
FROM old_engine_builds;
DROP TABLE old_engine_builds;

ALTER TABLE fruitless_starts RENAME TO old_fruitless_starts;
CREATE TABLE fruitless_starts (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    starts   INTEGER NOT NULL,
    PRIMARY KEY (job_kind, job_id)
) STRICT;
INSERT INTO fruitless_starts
SELECT iif(run_id < 0, 'match', 'run'), abs(run_id), starts FROM old_fruitless_starts;
DROP TABLE old_fruitless_starts;

ALTER TABLE purges RENAME TO old_purges;
CREATE TABLE purges (
    job_kind TEXT NOT NULL,
    job_id   INTEGER NOT NULL,
    PRIMARY KEY (job_kind, job_id)
) STRICT;
INSERT INTO purges SELECT iif(run_id < 0, 'match', 'run'), abs(run_id) FROM old_purges;
DROP TABLE old_purges;

-- A match's games belong to no run. They are the range of ids of its contest.
UPDATE games SET run_id = 0 WHERE run_id < 0;

-- 1 from when the final proof of a paused or stopped run is asked for until it has been played.
ALTER TABLE runs ADD COLUMN is_measuring INTEGER NOT NULL DEFAULT 0;

-- Highest for the run that was last started, resumed or taken up by `tune`.
ALTER TABLE runs ADD COLUMN recency INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET recency = coalesce(
    (SELECT finished_at FROM generations g WHERE g.run_id = runs.id AND g.generation = runs.generation),
    created_at);
