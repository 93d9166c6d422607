//! Items of knowledge as rows. What their keys and evidence mean is the reasoner's business.

use std::fmt;

use planning::Standing;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Result, params};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use utility::Record;

/// An item's name for life, such as `skill-3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId {
    /// What it is, such as "skill".
    pub kind: &'static str,
    /// Its place among the items of its kind, in the order of learning.
    pub number: i64,
}

impl fmt::Display for ItemId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.kind, self.number)
    }
}

impl Serialize for ItemId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One row of `items`.
#[derive(Debug)]
pub struct Row {
    pub id: ItemId,
    pub key: String,
    pub evidence: String,
    pub domain: i64,
    pub origin: String,
    pub standing: Standing,
    pub record: Record,
}

const SELECT: &str = "SELECT number, key, evidence, domain, origin, standing,
    tried, used, match_cost, saved_work, saved_steps FROM items WHERE kind = ?";

/// Every item of one kind, in the order of learning.
pub fn all(connection: &Connection, kind: &'static str) -> Result<Vec<Row>> {
    let mut statement = connection.prepare_cached(&format!("{SELECT} ORDER BY number"))?;
    statement.query_map([kind], |row| parse(kind, row))?.collect()
}

/// The item with this id.
pub fn get(connection: &Connection, id: ItemId) -> Result<Row> {
    let mut statement = connection.prepare_cached(&format!("{SELECT} AND number = ?"))?;
    statement.query_row((id.kind, id.number), |row| parse(id.kind, row))
}

/// How many items of one kind have this standing.
pub fn count(connection: &Connection, kind: &str, standing: Standing) -> Result<usize> {
    let query = "SELECT count(*) FROM items WHERE kind = ? AND standing = ?";
    let count: i64 =
        connection.query_row(query, [kind, standing_name(standing)], |row| row.get(0))?;
    Ok(count as usize)
}

/// Puts the active ones among `ids` in reserve, and returns those.
pub fn demote(
    connection: &Connection,
    ids: impl Iterator<Item = ItemId>,
) -> Result<FxHashSet<ItemId>> {
    let mut update = connection.prepare_cached(
        "UPDATE items SET standing = 'reserve' WHERE kind = ? AND number = ? AND standing = 'active'",
    )?;
    let demote = |id: ItemId| Ok((update.execute((id.kind, id.number))? > 0).then_some(id));
    ids.map(demote).filter_map(Result::transpose).collect()
}

/// The item with this key.
pub fn find(connection: &Connection, kind: &'static str, key: &str) -> Result<Option<Row>> {
    let mut statement = connection.prepare_cached(&format!("{SELECT} AND key = ?"))?;
    statement.query_row([kind, key], |row| parse(kind, row)).optional()
}

/// The id that the next item of this kind gets.
pub fn next_id(connection: &Connection, kind: &'static str) -> Result<ItemId> {
    let query = "SELECT coalesce(max(number), 0) + 1 FROM last_numbers WHERE kind = ?";
    Ok(ItemId {
        kind,
        number: connection.prepare_cached(query)?.query_row([kind], |row| row.get(0))?,
    })
}

/// Adds a row, or updates the one with its id.
pub fn put(connection: &Connection, row: &Row) -> Result<()> {
    let mut statement = connection.prepare_cached(
        "INSERT INTO items VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
         ON CONFLICT (kind, number) DO UPDATE SET evidence = ?4, domain = ?5, standing = ?7,
            tried = ?8, used = ?9, match_cost = ?10, saved_work = ?11, saved_steps = ?12",
    )?;
    let Row { id, key, evidence, domain, origin, standing, record } = row;
    let Record { tried, used, match_cost, saved_work, saved_steps } = record;
    statement.execute(params![
        id.kind,
        id.number,
        key,
        evidence,
        domain,
        origin,
        standing_name(*standing),
        tried,
        used,
        match_cost,
        saved_work,
        saved_steps,
    ])?;
    Ok(())
}

fn parse(kind: &'static str, row: &rusqlite::Row) -> Result<Row> {
    let name = row.get_ref(5)?.as_str()?;

    let standing = Standing::ALL.into_iter().find(|&standing| standing_name(standing) == name);
    Ok(Row {
        id: ItemId { kind, number: row.get(0)? },
        key: row.get(1)?,
        evidence: row.get(2)?,
        domain: row.get(3)?,
        origin: row.get(4)?,
        standing: standing.ok_or(FromSqlError::InvalidType)?,
        record: Record {
            tried: row.get(6)?,
            used: row.get(7)?,
            match_cost: row.get(8)?,
            saved_work: row.get(9)?,
            saved_steps: row.get(10)?,
        },
    })
}

/// The word for a standing, in the file and in results.
pub fn standing_name(standing: Standing) -> &'static str {
    match standing {
        Standing::Active => "active",
        Standing::Reserve => "reserve",
        Standing::Retired => "retired",
    }
}
