-- From here on a new row of `moves` is packed, as `src/store/codec` says. Older rows stay as they are.

-- The games that a player has as Black are the other halves of the pairs of its games as White.
DROP INDEX games_by_black;

-- What a run's rows take in the file, with their indexes. Until now that was not counted, so the
-- file is shared out by games.
ALTER TABLE runs ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET bytes = CAST(games * (
    SELECT 1.0 * (page_count - freelist_count) * page_size / (SELECT max(total(games), 1) FROM contests)
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size) AS INTEGER);
