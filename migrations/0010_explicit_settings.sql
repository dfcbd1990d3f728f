-- Writes down what rows of version 0.1.0 left to be inferred. A row that is not JSON stays as it
-- is, so that it fails its own run and not the whole folder.

-- An engine's own limit was kept with its command.
UPDATE individuals SET search = json_object('limit', player -> '$.engine.limit')
WHERE search ISNULL AND iif(json_valid(player), player ->> '$.engine.limit', NULL) NOTNULL;

-- A run with no `auto` list has no schedule, and only the exact search, also on a clock.
UPDATE runs SET config = json_set(config,
    '$.search.kind', coalesce(config ->> '$.search.kind', 'exact'),
    '$.challenge.search.kind', coalesce(config ->> '$.challenge.search.kind', 'exact'),
    '$.proof.search.kind', coalesce(config ->> '$.proof.search.kind', 'exact'))
WHERE CASE WHEN json_valid(config) THEN config ->> '$.auto' ISNULL AND coalesce(
    config ->> '$.search.time',
    config ->> '$.challenge.search.time',
    config ->> '$.proof.search.time') NOTNULL END;
UPDATE runs SET config = json_set(config, '$.auto', json_array())
WHERE CASE WHEN json_valid(config) THEN config ->> '$.auto' ISNULL END;

-- Challenges and proofs took their settings from their run's.
WITH trials AS (
    SELECT c.id, r.config AS run,
        r.config -> iif(c.kind = 'challenge', '$.challenge.search', '$.proof.search') AS search
    FROM contests c JOIN runs r ON r.id = c.run_id
    WHERE c.config ISNULL AND c.kind NOT IN ('tournament', 'match') AND json_valid(r.config)
), timed AS (
    SELECT *, CAST(round(1e6 * (search ->> 'time')) AS INTEGER) AS micros FROM trials
)
UPDATE contests SET config = json_object(
    'round', iif(kind = 'challenge', generation, 2 * generation + (kind = 'final')),
    'search', json_object(
        'limit', json(CASE
            WHEN t.search ->> 'depth' NOTNULL THEN json_object('depth', t.search ->> 'depth')
            WHEN t.search ->> 'nodes' NOTNULL THEN json_object('nodes', t.search ->> 'nodes')
            ELSE json_object('time',
                json_object('secs', micros / 1000000, 'nanos', micros % 1000000 * 1000))
        END),
        'quiescence', coalesce(t.search ->> 'quiescence', 0),
        'kind', t.search ->> 'kind'),
    'sprt', json(iif(kind = 'challenge', json_object(
        'lo', run -> '$.challenge.sprt[0]', 'hi', run -> '$.challenge.sprt[1]',
        'alpha', 0.05, 'beta', 0.05, 'normalized', json('false')), NULL)))
FROM timed t WHERE t.id = contests.id;

-- Checkpoints did not count a run's progress, so it is estimated from the size of its
-- tournaments. A game costs 8 times as much for each ply, or 1 for each 120 nodes or microseconds.
WITH estimates AS (
    SELECT k.run_id,
        max(k.generation - 1, 0) * (config ->> '$.evolution.population')
            * (config ->> '$.tournament.pairs') AS games,
        coalesce(
            1 << (3 * ((config ->> '$.search.depth') - 1)),
            ((config ->> '$.search.nodes') + 119) / 120,
            (CAST(round(1e6 * (config ->> '$.search.time')) AS INTEGER) + 119) / 120) AS cost
    FROM checkpoints k JOIN runs r ON r.id = k.run_id WHERE json_valid(config)
)
UPDATE checkpoints SET state = json_insert(state,
    '$.progress', json_object(
        'games', games, 'work', games * cost, 'next_step', 0, 'deepenings', 0, 'deepened_at', 0),
    '$.learning', json('{"marks":[],"underway":null,"latest":null,"games_learnt":0,"is_untried":false}'),
    '$.reigns', json_array(),
    '$.is_exhausted', json('false'),
    '$.challenge', NULL,
    '$.evidence', json('{"pairs":0,"squares":0.0,"genes":[]}'))
FROM estimates e WHERE e.run_id = checkpoints.run_id AND json_valid(state);
