//! The verb `forget`, its undoing, and the cautious form that a memory runs by itself.

use std::time::Instant;

use itertools::Itertools;
use planning::{Content, for_each_content};
use serde::Serialize;
use utility::{Budget, Forgetting, Inquiry, Metric, Request};

use super::Inputs;
use super::examination::{Examination, identify, inquiry, unmeasured};
use super::show::census;
use crate::event::Observer;
use crate::store::{Store, items, retirements};
use crate::{Census, Error, Event, ItemId, Settings, Status};

/// Which items to forget.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    /// Those that a policy chooses.
    Measured {
        /// The problems to measure on. If it has none, those that the memory kept.
        inputs: &'a Inputs,
        /// The policy, and the size to come down to.
        request: Request,
        /// What to measure.
        metric: Metric,
    },
    /// Those with these ids, even if they are pinned.
    Named(&'a [String]),
}

/// What becomes of the chosen items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// They wait in reserve, from where a problem that needs them can bring them back.
    Reserved,
    /// They are no longer used, which can be undone.
    Retired,
    /// They are destroyed. Unless they were named, so are all that were retired before.
    Erased,
}

/// The result of `forget`.
#[derive(Debug, Serialize)]
pub struct Forgotten {
    /// What became of the items.
    pub fate: Fate,
    /// Whether it only says what it would do.
    pub dry_run: bool,
    /// The items.
    pub items: Vec<Retirement>,
    /// How they were chosen and checked, unless they were named.
    pub evidence: Option<Forgetting>,
    /// What the memory holds now.
    pub holds: Vec<Census>,
    /// The limit that cut it short, if one did.
    pub stopped: Option<Status>,
    /// The work that it took.
    pub work: u64,
    /// The wall time that it took.
    pub seconds: f64,
}

/// One forgotten item.
#[derive(Debug, Serialize)]
pub struct Retirement {
    /// Its id.
    pub id: ItemId,
    /// Why, for people to read.
    pub reason: String,
}

/// The result of undoing a `forget`.
#[derive(Debug, Serialize)]
pub struct Restored {
    /// The items that have their old standings again. None if there was nothing to undo.
    pub items: Vec<ItemId>,
    /// What the memory holds now.
    pub holds: Vec<Census>,
}

/// A frozen memory makes it a dry run.
pub fn forget(
    store: &mut Store,
    choice: Choice,
    fate: Fate,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Forgotten, Error> {
    let mut job = Job::new(store, settings)?;
    let (mut items, evidence) = match choice {
        Choice::Named(names) => (job.look_up(names, fate)?, None),
        Choice::Measured { inputs, request, metric } => {
            let (items, evidence) =
                job.measure(inputs, request, inquiry(metric, settings), observer)?;
            (items, Some(evidence))
        }
    };
    if fate == Fate::Erased && evidence.is_some() {
        let nouns = for_each_content!(T => settings.kinds.contains(T::KIND).then_some(T::NOUN));
        let earlier = job.roll(true)?.into_iter().filter(|id| nouns.contains(&Some(id.kind)));
        items.extend(earlier.map(|id| Retirement { id, reason: "retired earlier".to_owned() }));
    }
    job.carry_out(items, evidence, fate)
}

/// Elimination on the kept problems within `fuel`. Nobody asked for it, so it changes nothing
/// unless the check shows a clear gain, and retires nothing. Nothing comes of it if it cannot measure.
pub fn maintain(
    store: &mut Store,
    fuel: u64,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Option<Forgotten>, Error> {
    let inquiry = Inquiry { fuel, seed: settings.seed, ..Inquiry::default() };
    let mut job = Job::new(store, settings)?;
    let (mut items, evidence) =
        match job.measure(&Inputs::default(), Request::default(), inquiry, observer) {
            Err(
                Error::NoDomain | Error::NoSample | Error::HopelessSample | Error::Stopped { .. },
            ) => {
                return Ok(None);
            }
            measured => measured?,
        };
    let gains = evidence.check.is_some_and(|check| {
        check.gain.mean > inquiry.tolerance * check.before.cost.mean && evidence.held_out > 0
    });
    items.retain(|_| gains);
    job.carry_out(items, Some(evidence), Fate::Reserved).map(Some)
}

pub fn undo(store: &mut Store) -> Result<Restored, Error> {
    store.must_exist()?;
    let mut items = identify(store.write(|connection| Ok(retirements::undo(connection)?))?);
    items.sort_by_key(|id| (id.kind, id.number));
    Ok(Restored { items, holds: store.read(census)? })
}

struct Job<'a> {
    store: &'a mut Store,
    settings: &'a Settings,
    budget: Budget,
    started: Instant,
}

impl<'a> Job<'a> {
    fn new(store: &'a mut Store, settings: &'a Settings) -> Result<Self, Error> {
        store.must_exist()?;
        Ok(Self {
            store,
            settings,
            budget: Budget::new(settings.limits.clone()),
            started: Instant::now(),
        })
    }

    fn roll(&mut self, retired: bool) -> Result<Vec<ItemId>, Error> {
        self.store.read(|connection| Ok(identify(retirements::roll(connection, retired)?)))
    }

    /// The named items, but for those that have met this `fate` already.
    fn look_up(&mut self, names: &[String], fate: Fate) -> Result<Vec<Retirement>, Error> {
        let retired = self.roll(true)?;
        let all = [self.roll(false)?, retired.clone()].concat();
        let find = |name: &String| {
            let id = all.iter().find(|id| name.eq_ignore_ascii_case(&id.to_string()));
            id.copied().ok_or_else(|| Error::UnknownItem { item: name.clone() })
        };
        let ids: Vec<_> = names.iter().map(find).try_collect()?;
        let retirement = |id| Retirement { id, reason: "named by the user".to_owned() };
        let ids =
            ids.into_iter().unique().filter(|id| fate == Fate::Erased || !retired.contains(id));
        Ok(ids.map(retirement).collect())
    }

    fn measure(
        &mut self,
        inputs: &Inputs,
        request: Request,
        inquiry: Inquiry,
        observer: &mut Observer,
    ) -> Result<(Vec<Retirement>, Forgetting), Error> {
        let examination = Examination::prepare(self.store, inputs, self.settings, observer)?;
        let mut trials = examination.trials(self.settings);
        let progress = &mut |progress| observer(Event::Progress(progress));
        let evidence = utility::forget(&mut trials, request, inquiry, &self.budget, progress)
            .ok_or_else(|| unmeasured(&self.budget))?;
        let items = evidence.removals.iter().map(|removal| Retirement {
            id: examination.ids[removal.item],
            reason: removal.reason.to_string(),
        });
        Ok((items.collect(), evidence))
    }

    fn carry_out(
        self,
        mut items: Vec<Retirement>,
        evidence: Option<Forgetting>,
        fate: Fate,
    ) -> Result<Forgotten, Error> {
        let (dry_run, stopped) = (self.store.is_frozen(), self.budget.stop().map(Status::from));
        match fate {
            _ if dry_run => {}
            // Whoever presses Ctrl-C does not want what cannot be undone.
            Fate::Erased if stopped == Some(Status::Interrupted) => {
                return Err(unmeasured(&self.budget));
            }
            Fate::Erased => self.store.erase(&items.iter().map(|item| item.id).collect_vec())?,
            _ if items.is_empty() => {}
            Fate::Reserved => {
                let were_active = self.store.write(|connection| {
                    Ok(items::demote(connection, items.iter().map(|it| it.id))?)
                })?;
                items.retain(|item| were_active.contains(&item.id));
            }
            Fate::Retired => {
                let reasons = items.iter().map(|item| (item.id, item.reason.clone()));
                self.store.write(|connection| Ok(retirements::retire(connection, reasons)?))?;
            }
        }
        Ok(Forgotten {
            fate,
            dry_run,
            items,
            evidence,
            holds: self.store.read(census)?,
            stopped,
            work: self.budget.work(),
            seconds: self.started.elapsed().as_secs_f64(),
        })
    }
}
