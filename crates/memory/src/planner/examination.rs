//! What `audit` and `forget` work on: every item in use, and some problems to try them on.

use std::time::Instant;

use itertools::Itertools;
use pddl::{Domain, Problem};
use planning::{Content, Kinds, Knowledge, Slot, Standing, Trials, for_each_content};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use utility::{Budget, Inquiry, Metric, Progress};

use super::Inputs;
use super::checkout::Checkout;
use super::reading::{read_domain, read_problem};
use super::shelf::Shelf;
use super::vocabulary::Vocabulary;
use crate::event::Observer;
use crate::store::{Fault, Store, items, retirements};
use crate::{Error, Event, ItemId, Settings};

/// About what one core does in a second. It turns a time limit into fuel.
const WORK_PER_SECOND: f64 = 1e8;

pub struct Examination {
    pub domain: Domain,
    problems: Vec<Problem>,
    knowledge: Knowledge,
    /// The items in the order of learning, which is how `utility` numbers them.
    pub ids: Vec<ItemId>,
    slots: Vec<Slot>,
}

impl Examination {
    /// Takes the problems among `inputs`, or if there are none, those that the memory kept.
    pub fn prepare(
        store: &mut Store,
        inputs: &Inputs,
        settings: &Settings,
        observer: &mut Observer,
    ) -> Result<Self, Error> {
        if let Some(plan) = inputs.plans.first() {
            return Err(Error::UnexpectedPlan { plan: plan.name() });
        }
        let (domain, text) = read_domain(inputs, store, observer)?;
        let (mut checkout, mut knowledge) =
            Checkout::open(store, &domain, text, Kinds::NONE, observer)?;
        let mut problems = Vec::new();
        for (done, input) in inputs.problems.iter().enumerate() {
            if let Some(stop) = settings.limits.reached() {
                return Err(Error::Stopped { subject: input.name(), stop });
            }
            observer(Event::Progress(Progress {
                stage: "reading",
                done,
                total: inputs.problems.len(),
            }));
            match read_problem(&domain, input, observer) {
                Ok((problem, _)) => problems.push(problem),
                Err(error) if problems.is_empty() && done + 1 == inputs.problems.len() => {
                    return Err(error);
                }
                Err(error) => observer(Event::Skipped(&error)),
            }
        }
        if problems.is_empty() {
            problems.extend(checkout.sample(&[])?.into_iter().map(|lesson| lesson.problem));
        }
        if problems.is_empty() {
            return Err(Error::NoSample);
        }
        let vocabulary = Vocabulary::new(&domain);
        let (ids, slots) = store
            .read(|connection| load(connection, &vocabulary, settings.kinds, &mut knowledge))?;
        Ok(Self { domain, problems, knowledge, ids, slots })
    }

    pub fn trials(&self, settings: &Settings) -> Trials<'_> {
        let options = settings.options(false);
        Trials::new(&self.domain, &self.problems, &self.knowledge, &self.slots, options)
    }

    /// An item in the domain's own words.
    pub fn describe(&self, item: usize) -> String {
        let Slot { noun, position } = self.slots[item];
        let texts = for_each_content!(T => {
            (T::NOUN == noun).then(|| T::list(&self.knowledge)[position].content.describe(&self.domain))
        });
        texts.into_iter().flatten().collect()
    }
}

/// Fills `knowledge` with the items that hold in the domain and are not retired.
fn load(
    connection: &Connection,
    vocabulary: &Vocabulary,
    kinds: Kinds,
    knowledge: &mut Knowledge,
) -> Result<(Vec<ItemId>, Vec<Slot>), Fault> {
    let mut slots = FxHashMap::default();
    for_each_content!(T => if kinds.contains(T::KIND) {
        let mut rows = items::all(connection, T::NOUN)?;
        rows.retain(|row| row.standing != Standing::Retired);
        let Shelf { items, ids, .. } = Shelf::<T>::of(rows, vocabulary)?;
        let slot = |(position, id)| (id, Slot { noun: T::NOUN, position });
        slots.extend(ids.into_iter().enumerate().map(slot));
        *T::list_mut(knowledge) = items;
    });
    let ids = identify(retirements::roll(connection, false)?).into_iter();
    Ok(ids.filter_map(|id| Some((id, *slots.get(&id)?))).multiunzip())
}

/// The ids for kinds and numbers that were read from the file.
pub fn identify(rows: Vec<(String, i64)>) -> Vec<ItemId> {
    let nouns = for_each_content!(T => T::NOUN);
    let id = |(noun, number): (String, i64)| {
        Some(ItemId { kind: nouns.into_iter().find(|&known| known == noun)?, number })
    };
    rows.into_iter().filter_map(id).collect()
}

/// A time limit replaces the usual fuel. It is rounded to a power of two, so that the time spent
/// on reading does not change the result.
pub fn inquiry(metric: Metric, settings: &Settings) -> Inquiry {
    let usual = Inquiry { metric, seed: settings.seed, ..Inquiry::default() };
    let Some(deadline) = settings.limits.deadline else { return usual };
    let seconds = deadline.saturating_duration_since(Instant::now()).as_secs_f64().max(1.0);
    Inquiry { fuel: (seconds.log2().round().exp2() * WORK_PER_SECOND) as u64, ..usual }
}

/// Why nothing could be measured.
pub fn unmeasured(budget: &Budget) -> Error {
    match budget.stop() {
        Some(stop) => Error::Stopped { subject: "the sample problems".to_owned(), stop },
        None => Error::HopelessSample,
    }
}
