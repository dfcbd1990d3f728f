-- A player was called as it was written, with the values of its `@env.` settings, and anyone may
-- read names and logs. Such a text is cut at the first setting. The engines keep their variables.

-- A match was named after its players, with the middles of their names left out.
UPDATE matches SET name = 'match ' || id
WHERE instr(name, '@env.')
   OR (instr(name, '…') AND id IN (SELECT match_id FROM match_players WHERE instr(name, '@env.')));

UPDATE match_players SET name = substr(name, 1, instr(name, '@env.') + 4) || '…=*** #' || (place + 1)
WHERE instr(name, '@env.');

UPDATE match_players SET description = substr(description, 1, instr(description, '@env.') + 4) || '…=***'
WHERE instr(description, '@env.');

UPDATE individuals SET name = substr(name, 1, instr(name, '@env.') + 4) || '…=*** #' || id
WHERE role = 'yardstick' AND instr(name, '@env.');

UPDATE events SET message = substr(message, 1, instr(message, '@env.') + 4) || '…=***'
WHERE instr(message, '@env.');

UPDATE matches SET message = substr(message, 1, instr(message, '@env.') + 4) || '…=***'
WHERE instr(message, '@env.');

UPDATE runs SET message = substr(message, 1, instr(message, '@env.') + 4) || '…=***'
WHERE instr(message, '@env.');
