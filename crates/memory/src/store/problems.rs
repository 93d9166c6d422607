//! A count of the problems seen, and a sample of them. Neither grows without bound.

use pddl::Source;
use rusqlite::{Connection, Result};

use super::fingerprint;

/// The sample holds this many of the latest problems, since the next ones will be like them.
const RECENT: i64 = 24;

/// It also holds this many of the largest of the rest, since small problems hide large failures.
const LARGE: i64 = 24;

/// A larger problem is counted but not kept, which holds the sample to 12 MB.
const MAX_SAMPLE_BYTES: usize = 256 << 10;

/// A problem counts as new again after this many others, so that the file stops growing.
const REMEMBERED: i64 = 1024;

/// A problem as the file will remember it. Made outside the transaction.
#[derive(Debug)]
pub struct Sighting {
    fingerprint: i64,
    /// Absent if the problem is not to join the sample.
    pub source: Option<Source>,
}

impl Sighting {
    pub fn new(name: String, text: &str) -> Self {
        let source = (text.len() <= MAX_SAMPLE_BYTES).then(|| Source { name, text: text.into() });
        Self { fingerprint: fingerprint(text), source }
    }

    pub fn is_of(&self, text: &str) -> bool {
        self.source.as_ref().is_some_and(|source| source.text == text)
    }
}

/// Notes a problem. If it is new, returns how many distinct ones there have now been.
pub fn note(connection: &Connection, sighting: &Sighting) -> Result<Option<u64>> {
    let mut insert =
        connection.prepare_cached("INSERT OR IGNORE INTO seen (fingerprint) VALUES (?)")?;
    if insert.execute([sighting.fingerprint])? == 0 {
        return Ok(None);
    }
    let number = connection.last_insert_rowid();
    connection
        .prepare_cached("DELETE FROM seen WHERE number <= ?")?
        .execute([number - REMEMBERED])?;
    if let Some(Source { name, text }) = &sighting.source {
        let mut keep = connection.prepare_cached("REPLACE INTO sample VALUES (?, ?, ?, ?, ?)")?;
        keep.execute((number, sighting.fingerprint, text.len() as i64, name, text))?;
        let mut evict = connection.prepare_cached(
            "DELETE FROM sample WHERE number IN (
                SELECT number FROM
                    (SELECT number, bytes FROM sample ORDER BY number DESC LIMIT -1 OFFSET ?)
                ORDER BY bytes DESC, number DESC LIMIT -1 OFFSET ?)",
        )?;
        evict.execute([RECENT, LARGE])?;
    }
    Ok(Some(number.unsigned_abs()))
}

/// How many distinct problems there have been, and how many of them the sample holds.
pub fn count(connection: &Connection) -> Result<(u64, u64)> {
    let query = "SELECT coalesce(max(number), 0), (SELECT count(*) FROM sample) FROM seen";
    let (seen, kept): (i64, i64) = connection.query_row(query, [], |row| row.try_into())?;
    Ok((seen.unsigned_abs(), kept.unsigned_abs()))
}

/// The sample, oldest first.
pub fn sample(connection: &Connection) -> Result<Vec<Source>> {
    let mut statement = connection.prepare("SELECT name, text FROM sample ORDER BY number")?;
    statement.query_map([], |row| Ok(Source { name: row.get(0)?, text: row.get(1)? }))?.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    fn note_all(store: &mut Store, problems: impl Iterator<Item = (String, String)>) {
        for (name, text) in problems {
            store.write(|file| Ok(note(file, &Sighting::new(name, &text))?)).unwrap();
        }
    }

    #[test]
    fn the_sample_holds_the_latest_and_the_largest() {
        let mut store = Store::in_ram();
        note_all(&mut store, (0..2000).map(|age| (age.to_string(), "x".repeat(2000 - age))));
        let kept = store.read(|file| Ok(sample(file)?)).unwrap();
        let ages: Vec<i64> = kept.iter().map(|source| source.name.parse().unwrap()).collect();
        assert_eq!(ages, (0..LARGE).chain(2000 - RECENT..2000).collect::<Vec<_>>());
        assert_eq!(store.read(|file| Ok(count(file)?)).unwrap(), (2000, 48));
    }

    #[test]
    fn a_repeat_counts_once_and_a_huge_problem_is_not_kept() {
        let mut store = Store::in_ram();
        let texts = ["a".to_owned(), "a".to_owned(), "b".repeat(MAX_SAMPLE_BYTES + 1)];
        note_all(&mut store, texts.into_iter().map(|text| (String::new(), text)));
        assert_eq!(store.read(|file| Ok(count(file)?)).unwrap(), (2, 1));
    }
}
