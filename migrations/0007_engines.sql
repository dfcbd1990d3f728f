-- What the individuals of an engine run share: the parameters' names, the variables and the
-- template. An individual's `player` names it as `setup_id`.
CREATE TABLE engine_setups (
    run_id INTEGER NOT NULL,                    -- or minus the id of a match
    id     TEXT NOT NULL,                       -- the SHA-256 of `setup`
    setup  TEXT NOT NULL,                       -- JSON
    PRIMARY KEY (id, run_id)
) STRICT;

-- The build of each outside engine that a run or a match began with.
CREATE TABLE engine_builds (
    run_id    INTEGER NOT NULL,                 -- or minus the id of a match
    engine    TEXT NOT NULL,                    -- JSON: its directory, command and other settings
    hash      TEXT NOT NULL,                    -- the SHA-256 of its program
    engine_id TEXT,                             -- from its greeting, unless that varies
    PRIMARY KEY (run_id, engine)
) STRICT;
