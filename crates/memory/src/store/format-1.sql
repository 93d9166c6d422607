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
    standing    TEXT NOT NULL CHECK (standing IN ('active', 'reserve', 'retired')),
    tried       INTEGER NOT NULL,
    used        INTEGER NOT NULL,
    match_cost  INTEGER NOT NULL,
    saved_work  INTEGER NOT NULL,
    saved_steps INTEGER NOT NULL,
    UNIQUE (kind, number),
    UNIQUE (kind, key)
) STRICT;

-- The greatest number that each kind has had, so that the id of a deleted item is never used again.
CREATE TABLE last_numbers (
    kind   TEXT PRIMARY KEY,
    number INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER numbers_follow_items AFTER INSERT ON items BEGIN
    INSERT INTO last_numbers VALUES (new.kind, new.number)
    ON CONFLICT DO UPDATE SET number = max(number, new.number);
END;

-- The index through which a problem's working set is retrieved.
CREATE TABLE cues (
    kind     TEXT NOT NULL,
    number   INTEGER NOT NULL,
    cue      INTEGER NOT NULL, -- a hash of some feature of a problem, or 0 for every problem
    standing TEXT NOT NULL,    -- the item's
    priority INTEGER NOT NULL,
    PRIMARY KEY (kind, number, cue)
) STRICT, WITHOUT ROWID;

CREATE INDEX working_set ON cues (kind, cue, standing, priority, number);

CREATE TRIGGER cues_follow_standing AFTER UPDATE OF standing ON items
WHEN new.standing != old.standing BEGIN
    UPDATE cues SET standing = new.standing WHERE kind = new.kind AND number = new.number;
END;

CREATE TRIGGER cues_follow_erasure AFTER DELETE ON items BEGIN
    DELETE FROM cues WHERE kind = old.kind AND number = old.number;
END;

-- Why each item that `forget` retired went, and the standing that undoing gives back.
CREATE TABLE retirements (
    kind     TEXT NOT NULL,
    number   INTEGER NOT NULL,
    step     INTEGER NOT NULL, -- one for each call; the greatest is undone first
    standing TEXT NOT NULL,
    reason   TEXT NOT NULL,
    PRIMARY KEY (kind, number)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER retirements_follow_standing AFTER UPDATE OF standing ON items
WHEN old.standing = 'retired' AND new.standing != 'retired' BEGIN
    DELETE FROM retirements WHERE kind = new.kind AND number = new.number;
END;

CREATE TRIGGER retirements_follow_erasure AFTER DELETE ON items BEGIN
    DELETE FROM retirements WHERE kind = old.kind AND number = old.number;
END;

-- How each way of solving has fared, in each version of the domain.
CREATE TABLE solvers (
    domain INTEGER NOT NULL,
    name   TEXT NOT NULL,
    tried  INTEGER NOT NULL,
    won    INTEGER NOT NULL,
    work   INTEGER NOT NULL,
    PRIMARY KEY (domain, name)
) STRICT, WITHOUT ROWID;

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
