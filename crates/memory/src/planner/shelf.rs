//! The items of one kind as they were last read or written, from which a run's changes are told.
//!
//! Only the difference is written back, onto the row as it is by then. That is why two processes
//! that learn at once lose nothing of each other's.

use planning::{Item, Standing};
use rusqlite::Connection;
use utility::Record;

use super::report::{Changes, Use};
use super::stored::{Evidence, Storable};
use super::vocabulary::Vocabulary;
use crate::ItemId;
use crate::store::Fault;
use crate::store::items::{self, Row};

/// A copy of the planner's list of items, in the same order, and their ids.
#[derive(Debug)]
pub struct Shelf<T> {
    pub items: Vec<Item<T>>,
    ids: Vec<ItemId>,
    /// How many more rows there are, which do not hold in this version of the domain.
    pub outdated: usize,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: Vec::new(), outdated: 0 }
    }
}

impl<T: Storable> Shelf<T> {
    pub fn load(connection: &Connection, vocabulary: &Vocabulary) -> Result<Self, Fault> {
        let mut shelf = Self::default();
        for row in items::all(connection, T::NOUN)? {
            let Some(content) = T::from_row(&row, vocabulary)? else {
                shelf.outdated += 1;
                continue;
            };
            let Row { id, origin, record, standing, .. } = row;
            shelf.items.push(Item { content, origin, record, standing });
            shelf.ids.push(id);
        }
        Ok(shelf)
    }

    /// Writes how `live` differs from the shelf, which then equals it.
    pub fn save(
        &mut self,
        live: &[Item<T>],
        connection: &Connection,
        vocabulary: &Vocabulary,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        for (position, after) in live.iter().enumerate() {
            let before = self.items.get(position);
            if before == Some(after) {
                continue;
            }
            let id = write_difference(before, after, connection, vocabulary)?;
            tally(changes, Some(id), before, after);
            if let Some(before) = self.items.get_mut(position) {
                before.clone_from(after);
            } else {
                changes.learned.push(id);
                self.items.push(after.clone());
                self.ids.push(id);
            }
        }
        Ok(())
    }

    /// Makes `live` equal the shelf again, and notes how it differed.
    pub fn restore(&self, live: &mut Vec<Item<T>>, changes: &mut Changes) {
        for new in live.drain(self.items.len()..) {
            changes.improvised += 1;
            tally(changes, None, None, &new);
        }
        for ((after, before), &id) in live.iter_mut().zip(&self.items).zip(&self.ids) {
            if after != before {
                tally(changes, Some(id), Some(before), after);
                after.clone_from(before);
            }
        }
    }
}

fn gain<T>(before: Option<&Item<T>>, after: &Item<T>) -> Record {
    after.record - before.map(|item| item.record).unwrap_or_default()
}

fn tally<T>(changes: &mut Changes, id: Option<ItemId>, before: Option<&Item<T>>, after: &Item<T>) {
    let gain = gain(before, after);
    changes.record += gain;
    let Some(item) = id else { return };
    if gain.used > 0 {
        changes.used.push(Use { item, times: gain.used });
    }
    let was_active = before.is_some_and(|before| before.standing == Standing::Active);
    match (was_active, after.standing == Standing::Active) {
        (false, true) => changes.activated.push(item),
        (true, false) => changes.set_aside.push(item),
        _ => {}
    }
}

fn write_difference<T: Storable>(
    before: Option<&Item<T>>,
    after: &Item<T>,
    connection: &Connection,
    vocabulary: &Vocabulary,
) -> Result<ItemId, Fault> {
    let (key, evidence_after) = after.content.to_stored(vocabulary);
    let key = serde_json::to_string(&key)?;
    let (mut row, mut evidence) = match items::find(connection, T::NOUN, &key)? {
        Some(row) => {
            let evidence = serde_json::from_str(&row.evidence)?;
            (row, evidence)
        }
        None => {
            let row = Row {
                id: items::next_id(connection, T::NOUN)?,
                key,
                evidence: String::new(),
                domain: vocabulary.structure,
                origin: after.origin.clone(),
                standing: after.standing,
                record: Record::default(),
            };
            (row, Evidence::default())
        }
    };
    evidence.add(evidence_after, 1);
    if let Some(before) = before {
        evidence.add(before.content.to_stored(vocabulary).1, -1);
    }
    row.evidence = serde_json::to_string(&evidence)?;
    row.domain = vocabulary.structure;
    row.record += gain(before, after);
    if before.is_some_and(|before| before.standing != after.standing) {
        row.standing = after.standing;
    }
    items::put(connection, &row)?;
    Ok(row.id)
}
