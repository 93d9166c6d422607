-- Every version of the domain that was learned in. The one with the greatest `used` is current.
CREATE TABLE domains (
    structure INTEGER PRIMARY KEY, -- a fingerprint
    text      TEXT NOT NULL,
    used      INTEGER NOT NULL
) STRICT;

CREATE TABLE items (
    kind        TEXT NOT NULL,    -- with the number, the id: skill-3
    number      INTEGER NOT NULL,
    key         TEXT NOT NULL,    -- what is known, as canonical JSON
    evidence    TEXT NOT NULL,    -- what further examples add to, as JSON
    domain      INTEGER NOT NULL, -- the version that it was last used in
    origin      TEXT NOT NULL,
    standing    TEXT NOT NULL,
    tried       INTEGER NOT NULL,
    used        INTEGER NOT NULL,
    match_cost  INTEGER NOT NULL,
    saved_work  INTEGER NOT NULL,
    saved_steps INTEGER NOT NULL,
    UNIQUE (kind, number),
    UNIQUE (kind, key)
) STRICT;

-- The latest distinct problems. The greatest number is how many there have been.
CREATE TABLE seen (
    number      INTEGER PRIMARY KEY,
    fingerprint INTEGER NOT NULL UNIQUE
) STRICT;

-- The problems that knowledge is measured on.
CREATE TABLE sample (
    number      INTEGER PRIMARY KEY,
    fingerprint INTEGER NOT NULL UNIQUE,
    bytes       INTEGER NOT NULL,
    name        TEXT NOT NULL,
    text        TEXT NOT NULL
) STRICT;
