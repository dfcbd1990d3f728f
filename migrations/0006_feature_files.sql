-- The feature files that the players of a run or a match use. Their weights begin with `file:` and the id.
CREATE TABLE feature_files (
    run_id     INTEGER NOT NULL,
    id         TEXT NOT NULL,                   -- the SHA-256 of `definition`
    definition TEXT NOT NULL,                   -- the file as JSON
    PRIMARY KEY (id, run_id)
) STRICT;
