-- A run's games are paged in the order of their contests' ids.
CREATE INDEX contests_by_run ON contests (run_id);
CREATE INDEX individuals_by_role ON individuals (run_id, role);
