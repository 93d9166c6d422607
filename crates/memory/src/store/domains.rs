//! The versions of the domain, kept as text so that a memory can be read with no other file.

use rusqlite::{Connection, OptionalExtension, Result};

/// One version of the domain.
#[derive(Debug)]
pub struct Version {
    /// The fingerprint of its structure, which names and layout do not change.
    pub structure: i64,
    pub text: String,
}

/// The version that was last learned in.
pub fn current(connection: &Connection) -> Result<Option<Version>> {
    let query = "SELECT structure, text FROM domains ORDER BY used DESC LIMIT 1";
    let version = |row: &rusqlite::Row| Ok(Version { structure: row.get(0)?, text: row.get(1)? });
    connection.query_row(query, [], version).optional()
}

/// The version whose structure has this fingerprint.
pub fn get(connection: &Connection, structure: i64) -> Result<Version> {
    let query = "SELECT text FROM domains WHERE structure = ?";
    Ok(Version { structure, text: connection.query_row(query, [structure], |row| row.get(0))? })
}

/// Makes `version` the current one.
pub fn adopt(connection: &Connection, version: &Version) -> Result<()> {
    let statement = "REPLACE INTO domains SELECT ?, ?, coalesce(max(used), 0) + 1 FROM domains";
    connection.execute(statement, (version.structure, &version.text)).map(drop)
}
