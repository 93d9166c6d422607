//! A working copy of what a memory knows about a domain.
//!
//! An edit of the domain writes nothing to the items. Whether one still holds is decided each time
//! it is loaded, so undoing the edit brings it back, and two versions can be in use at once.

use pddl::{Domain, Problem, Source};
use planning::{Content, Kinds, Knowledge, Portfolio, for_each_content};

use rusqlite::Connection;

use super::reading::{Lesson, parse_stored};
use super::report::Changes;
use super::shelf::{AnyShelf, Shelf};
use super::vocabulary::Vocabulary;
use crate::event::Observer;
use crate::store::domains::{self, Version};
use crate::store::problems::{self, Sighting};
use crate::store::{Fault, Store, items, solvers};
use crate::{Error, Event, Notice, Refusal};

/// Ties the planner's [`Knowledge`] to the file. It is of no use after one of its calls has failed.
#[derive(Debug)]
pub struct Checkout<'a> {
    pub store: &'a mut Store,
    vocabulary: Vocabulary<'a>,
    /// The domain, until a commit makes it the memory's current one.
    unsaved_domain: Option<Version>,
    /// One for each type of item that is in use.
    shelves: Vec<Box<dyn AnyShelf>>,
    portfolio: Portfolio,
    /// Whether new items displace old ones once there are too many.
    pub keeps_to_capacity: bool,
}

/// What one commit did.
#[derive(Debug, Default)]
pub struct Commit {
    pub changes: Changes,
    /// How many distinct problems there have been, if the commit added to them.
    pub problems_seen: Option<u64>,
}

impl<'a> Checkout<'a> {
    /// Loads the items of the given kinds that serve any problem of `domain`, whose text is `text`.
    pub fn open(
        store: &'a mut Store,
        domain: &'a Domain,
        text: String,
        kinds: Kinds,
        observer: &mut Observer,
    ) -> Result<(Self, Knowledge), Error> {
        let vocabulary = Vocabulary::new(domain);
        let (held, portfolio) = store.read(|connection| {
            let held = domains::current(connection)?;
            if let Some(held) = &held {
                refuse_stranger(held, &vocabulary)?;
            }
            Ok((held, solvers::load(connection, vocabulary.structure)?))
        })?;
        let structure = vocabulary.structure;
        let is_edited = held.as_ref().is_some_and(|held| held.structure != structure);
        let is_new = held.is_none_or(|held| held.text != text);
        let unsaved_domain = is_new.then_some(Version { structure, text });
        let shelves = for_each_content!(T => {
            kinds.contains(T::KIND).then(|| Box::new(Shelf::<T>::default()) as Box<dyn AnyShelf>)
        });
        let shelves = shelves.into_iter().flatten().collect();
        let mut checkout =
            Self { store, vocabulary, unsaved_domain, shelves, portfolio, keeps_to_capacity: true };
        let mut knowledge = Knowledge { portfolio, ..Knowledge::default() };
        checkout.retrieve(None, &mut knowledge)?;

        if is_edited && kinds != Kinds::NONE {
            let (kept, retired) = checkout.store.read(|it| survivors(it, &checkout.vocabulary))?;
            observer(Event::Notice(Notice::DomainEdited { kept, retired }));
        }
        Ok((checkout, knowledge))
    }

    /// Makes `knowledge`, which must hold nothing unsaved, the working set for `problem`.
    pub fn retrieve(
        &mut self,
        problem: Option<&Problem>,
        knowledge: &mut Knowledge,
    ) -> Result<(), Error> {
        self.store.read(|connection| {
            let mut shelves = self.shelves.iter_mut();
            shelves.try_for_each(|it| it.retrieve(problem, knowledge, connection, &self.vocabulary))
        })
    }

    /// Reads the working set again, to see what was changed behind this checkout's back.
    pub fn reload(&mut self, knowledge: &mut Knowledge) -> Result<(), Error> {
        self.shelves.iter_mut().for_each(|shelf| shelf.expire());
        self.retrieve(None, knowledge)
    }

    pub fn domain(&self) -> &'a Domain {
        self.vocabulary.domain
    }

    /// Writes, in one transaction, what `knowledge` has gained and which problems it came from.
    pub fn commit(&mut self, knowledge: &Knowledge, seen: &[Sighting]) -> Result<Commit, Error> {
        self.store.write(|connection| {
            let vocabulary = &self.vocabulary;
            if let Some(version) = self.unsaved_domain.take() {
                // Another process may have been first to use the file.
                if let Some(held) = domains::current(connection)? {
                    refuse_stranger(&held, vocabulary)?;
                }
                domains::adopt(connection, &version)?;
            }
            let mut commit = Commit::default();
            for shelf in &mut self.shelves {
                shelf.save(knowledge, connection, vocabulary, &mut commit.changes)?;
                if self.keeps_to_capacity {
                    shelf.make_room(&commit.changes.learned, connection)?;
                }
            }
            if !self.shelves.is_empty() {
                solvers::add(
                    connection,
                    vocabulary.structure,
                    &self.portfolio,
                    &knowledge.portfolio,
                )?;
            }
            self.portfolio = knowledge.portfolio;
            for sighting in seen {
                commit.problems_seen =
                    problems::note(connection, sighting)?.or(commit.problems_seen);
            }
            Ok(commit)
        })
    }

    /// Takes back what `knowledge` has gained, and says what that was.
    pub fn revert(&self, knowledge: &mut Knowledge) -> Changes {
        let mut changes = Changes::default();
        self.shelves.iter().for_each(|shelf| shelf.restore(knowledge, &mut changes));
        knowledge.portfolio = self.portfolio;
        changes
    }

    /// The kept problems that can still be read in this version of the domain.
    pub fn sample(&mut self, except: &[Sighting]) -> Result<Vec<Lesson>, Error> {
        let mut sources = self.store.read(|connection| Ok(problems::sample(connection)?))?;
        sources.retain(|source| !except.iter().any(|sighting| sighting.is_of(&source.text)));
        let read = |source: Source| {
            let problem = pddl::read_problem(self.vocabulary.domain, &source).ok()?.value;
            Some(Lesson { origin: source.name, problem, plan: None })
        };
        Ok(sources.into_iter().filter_map(read).collect())
    }
}

/// How many of all the items hold in this version of the domain, and how many do not.
fn survivors(connection: &Connection, vocabulary: &Vocabulary) -> Result<(usize, usize), Fault> {
    let (mut kept, mut all) = (0, 0);
    for_each_content!(T => {
        let rows = items::all(connection, T::NOUN)?;
        all += rows.len();
        kept += Shelf::<T>::of(rows, vocabulary)?.items.len();
    });
    Ok((kept, all - kept))
}

/// A domain that has nothing to do with the memory's is the user's slip, not an edit.
fn refuse_stranger(held: &Version, given: &Vocabulary) -> Result<(), Fault> {
    if held.structure == given.structure {
        return Ok(());
    }
    let held = parse_stored(held)?;
    if Vocabulary::new(&held).is_related_to(given) {
        return Ok(());
    }
    Err(Refusal::OtherDomain { held: held.name, given: given.domain.name.clone() }.into())
}
