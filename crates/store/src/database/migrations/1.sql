-- Times are milliseconds since 1970, UTC.

CREATE TABLE audit (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    agent   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    url     TEXT NOT NULL,
    detail  TEXT NOT NULL,
    failure TEXT
) STRICT;

CREATE TABLE uploads (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    agent   TEXT NOT NULL,
    url     TEXT NOT NULL,
    path    TEXT NOT NULL,
    bytes   INTEGER,
    failure TEXT
) STRICT;

CREATE TABLE notes (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    at       INTEGER NOT NULL,
    site     TEXT NOT NULL,
    obstacle TEXT NOT NULL,
    solution TEXT NOT NULL,
    UNIQUE (site, obstacle)
) STRICT;

-- Recipes and macros. `spec` is JSON in the format that `version` names.
CREATE TABLE saved (
    kind    TEXT NOT NULL,
    site    TEXT NOT NULL,
    name    TEXT NOT NULL,
    at      INTEGER NOT NULL,
    version INTEGER NOT NULL,
    spec    TEXT NOT NULL,
    PRIMARY KEY (kind, site, name)
) STRICT;

CREATE TABLE hub_state (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
