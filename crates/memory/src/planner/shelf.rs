//! The items of one kind as they were last read or written, from which a run's changes are told.
//!
//! Only the difference is written back, onto the row as it is by then. That is why two processes
//! that learn at once lose nothing of each other's.

use std::fmt::Debug;

use itertools::Itertools;
use pddl::Problem;
use planning::{Cue, Item, Knowledge, Standing};
use rusqlite::Connection;
use utility::Record;

use super::report::{Changes, Use};
use super::stored::{Evidence, Storable};
use super::vocabulary::Vocabulary;
use crate::ItemId;
use crate::store::items::{self, Row};
use crate::store::{Fault, cues};

/// A [`Shelf`] of any kind.
pub trait AnyShelf: Debug {
    /// Makes the planner's list the working set for `problem`, or with none, for any problem.
    /// The list must hold nothing unsaved.
    fn retrieve(
        &mut self,
        problem: Option<&Problem>,
        knowledge: &mut Knowledge,
        connection: &Connection,
        vocabulary: &Vocabulary,
    ) -> Result<(), Fault>;

    /// Makes the next retrieval read the file.
    fn expire(&mut self);

    /// Writes how the planner's list differs from the shelf, which then equals it.
    fn save(
        &mut self,
        knowledge: &Knowledge,
        connection: &Connection,
        vocabulary: &Vocabulary,
        changes: &mut Changes,
    ) -> Result<(), Fault>;

    /// Lets each of the `newcomers` that is of its kind displace another item, if there are too many.
    fn make_room(&self, newcomers: &[ItemId], connection: &Connection) -> Result<(), Fault>;

    /// Makes the planner's list equal the shelf again, and notes how it differed.
    fn restore(&self, knowledge: &mut Knowledge, changes: &mut Changes);
}

/// A copy of the planner's list of items, in the same order, and their ids.
#[derive(Debug)]
pub struct Shelf<T> {
    pub items: Vec<Item<T>>,
    pub ids: Vec<ItemId>,

    /// The cues that it was retrieved by, and how many items they brought.
    retrieved: (Vec<Cue>, usize),
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: Vec::new(), retrieved: Default::default() }
    }
}

impl<T: Storable> Shelf<T> {
    /// The items among `rows` that hold in this version of the domain.
    pub fn of(rows: Vec<Row>, vocabulary: &Vocabulary) -> Result<Self, Fault> {
        let mut shelf = Self::default();
        for row in rows {
            let Some(content) = T::from_row(&row, vocabulary)? else { continue };
            let Row { id, origin, record, standing, .. } = row;
            shelf.items.push(Item { content, origin, record, standing });
            shelf.ids.push(id);
        }
        Ok(shelf)
    }
}

impl<T: Storable + Debug> AnyShelf for Shelf<T> {
    fn retrieve(
        &mut self,
        problem: Option<&Problem>,
        knowledge: &mut Knowledge,
        connection: &Connection,
        vocabulary: &Vocabulary,
    ) -> Result<(), Fault> {
        let given = match problem {
            Some(problem) if cues::has_specific(connection, T::NOUN)? => {
                T::cues_in(vocabulary.domain, problem)
            }
            _ => vec![Cue::ALWAYS],
        };
        // What a stream has learned since stays in view, until it would double the working set.
        if self.retrieved.0 == given && self.items.len() <= self.retrieved.1 + T::ATTENTION {
            return Ok(());
        }
        let mut ids = Vec::new();
        for (&cue, standing) in given.iter().cartesian_product(Standing::ALL) {
            ids.extend(cues::retrieve(
                connection,
                T::NOUN,
                cue,
                standing,
                standing.attention::<T>(),
            )?);
        }
        let ids = ids.into_iter().sorted_by_key(|id| id.number).dedup();
        *self = Self::of(ids.map(|id| items::get(connection, id)).try_collect()?, vocabulary)?;
        self.retrieved = (given, self.items.len());
        T::list_mut(knowledge).clone_from(&self.items);
        Ok(())
    }

    fn save(
        &mut self,
        knowledge: &Knowledge,
        connection: &Connection,
        vocabulary: &Vocabulary,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        for (position, after) in T::list(knowledge).iter().enumerate() {
            let before = self.items.get(position);
            if before == Some(after) {
                continue;
            }
            let (id, is_new) = write_difference(before, after, connection, vocabulary)?;
            changes.learned.extend(is_new.then_some(id));
            tally(changes, Some(id), before, after);
            if let Some(before) = self.items.get_mut(position) {
                before.clone_from(after);
            } else {
                self.items.push(after.clone());
                self.ids.push(id);
            }
        }
        Ok(())
    }

    fn restore(&self, knowledge: &mut Knowledge, changes: &mut Changes) {
        let live = T::list_mut(knowledge);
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

    fn make_room(&self, newcomers: &[ItemId], connection: &Connection) -> Result<(), Fault> {
        let mut own = newcomers.iter().filter(|id| id.kind == T::NOUN);
        Ok(own.try_for_each(|&id| cues::make_room(connection, id, T::CAPACITY))?)
    }

    fn expire(&mut self) {
        self.retrieved.0.clear();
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

/// Returns the item's id, and whether the file lacked it.
fn write_difference<T: Storable>(
    before: Option<&Item<T>>,
    after: &Item<T>,
    connection: &Connection,
    vocabulary: &Vocabulary,
) -> Result<(ItemId, bool), Fault> {
    let (key, evidence_after) = after.content.to_stored(vocabulary);
    let key = serde_json::to_string(&key)?;
    let found = items::find(connection, T::NOUN, &key)?;
    let is_new = found.is_none();
    let (mut row, mut evidence) = match found {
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
            (row, T::Evidence::default())
        }
    };
    let before = before.filter(|_| !is_new);
    evidence.absorb(before.map(|it| it.content.to_stored(vocabulary).1), evidence_after);
    row.evidence = serde_json::to_string(&evidence)?;
    row.domain = vocabulary.structure;
    row.record += gain(before, after);
    let is_pinned = after.content.is_pinned();
    // An item that was out of view can be promoted by being learned again, unless it is retired.
    let is_promoted =
        is_pinned || row.standing == Standing::Reserve && after.standing == Standing::Active;
    if before.map_or(is_promoted, |before| before.standing != after.standing) {
        row.standing = after.standing;
    }
    items::put(connection, &row)?;
    let priority = if is_pinned { cues::PINNED } else { after.content.priority(&row.record) };
    cues::file(connection, row.id, &after.content.cues(), row.standing, priority)?;

    Ok((row.id, is_new))
}
