-- A number that the rows of one agent's session share. Null for rows that belong to none.
ALTER TABLE audit ADD COLUMN session INTEGER;

-- Version 1 did not say, so an agent's calls count as one session until it pauses for half an hour.
UPDATE audit SET session = numbered.session
FROM (
    SELECT id, max(iif(at - previous <= 1800000, 0, id)) OVER (PARTITION BY agent ORDER BY id) AS session
    FROM (
        SELECT id, agent, at, lag(at) OVER (PARTITION BY agent ORDER BY id) AS previous
        FROM audit WHERE agent NOT IN ('person', 'config.toml')
    )
) AS numbered
WHERE audit.id = numbered.id;
