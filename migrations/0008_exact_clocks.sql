-- A search on a clock is selective unless it says otherwise. Those of the stored matches were
-- exact, and one Elo figure must not mix the two.
UPDATE match_players SET search = json_set(search, '$.kind', 'exact')
WHERE search ->> '$.kind' ISNULL AND coalesce(search -> '$.limit.time', search -> '$.limit.clock') NOTNULL;
