//! The index from cues to items. Its look-ups take the same time however many items there are.

use planning::{Cue, Standing};
use rusqlite::{Connection, Result};

use super::ItemId;
use super::items::standing_name;

/// The priority of an item that is never displaced.
pub const PINNED: i64 = i64::MAX;

/// Files an item under `cues`, and under no others.
pub fn file(
    connection: &Connection,
    id: ItemId,
    cues: &[Cue],
    standing: Standing,
    priority: i64,
) -> Result<()> {
    connection
        .prepare_cached("DELETE FROM cues WHERE kind = ? AND number = ?")?
        .execute((id.kind, id.number))?;
    let mut insert = connection.prepare_cached("REPLACE INTO cues VALUES (?, ?, ?, ?, ?)")?;
    for cue in cues {
        insert.execute((id.kind, id.number, cue.number(), standing_name(standing), priority))?;
    }
    Ok(())
}

/// The `most` items of highest priority under `cue`, the newest first among equals.
pub fn retrieve(
    connection: &Connection,
    kind: &'static str,
    cue: Cue,
    standing: Standing,
    most: usize,
) -> Result<Vec<ItemId>> {
    let mut statement = connection.prepare_cached(
        "SELECT number FROM cues WHERE kind = ? AND cue = ? AND standing = ?
         ORDER BY priority DESC, number DESC LIMIT ?",
    )?;
    let arguments = (kind, cue.number(), standing_name(standing), most as i64);
    statement.query_map(arguments, |row| Ok(ItemId { kind, number: row.get(0)? }))?.collect()
}

/// Whether any item of this kind is for some problems only.
pub fn has_specific(connection: &Connection, kind: &str) -> Result<bool> {
    connection.prepare_cached("SELECT 1 FROM cues WHERE kind = ? AND cue > 0")?.exists([kind])
}

/// If `newcomer` is one more than `capacity`, deletes the oldest item of its kind of the lowest
/// priority. Retired items neither count nor go, so that their retirement can be undone.
pub fn make_room(connection: &Connection, newcomer: ItemId, capacity: usize) -> Result<()> {
    let ItemId { kind, number } = newcomer;
    let mut beyond = connection.prepare_cached(
        "SELECT 1 FROM items WHERE kind = ? AND standing != 'retired' LIMIT 1 OFFSET ?",
    )?;
    if beyond.exists((kind, capacity as i64))? {
        let mut delete = connection.prepare_cached(
            "DELETE FROM items WHERE kind = ?1 AND number = (
                SELECT number FROM cues WHERE kind = ?1 AND number != ?2 AND priority != ?3
                AND standing != 'retired' ORDER BY priority, number LIMIT 1)",
        )?;
        delete.execute((kind, number, PINNED))?;
    }
    Ok(())
}
