//! The ways to repair a plan. None suits every flaw, so they take turns, on fuel that doubles.
//!
//! - *Running beside* the trail carries a flaw along, in the hope that later steps absorb it.
//! - *Bridging* gets back onto the trail exactly, just past each step that fails.
//! - *Finishing* gives up the rest of the trail, and searches for the goal.

use std::cell::RefCell;
use std::rc::Rc;

use utility::Budget;

use super::rejoin::{self, Aim, Findings};
use super::shortcut::take_shortcuts;
use super::trail::Trail;
use super::traps::Traps;
use crate::ground::{Literal, Meter, OperatorId};
use crate::search::{Outcome, Search, Space, StateId, TaskSpace, guided_search};

/// The work between two chances to pause.
const SLICE: u64 = 20_000;

/// The fuel of the planner's own search in the first round.
const FIRST_FUEL: u64 = 300_000;

/// Running beside gets this many times as much: it mends most flaws, and keeps most of the plan.
const BESIDE_SHARE: u64 = 4;

/// A bridge gets this many times as much, which pays for some thousands of states.
const BRIDGE_SHARE: u64 = 2;

/// Counting goals gets this many times as much again, once it has gained one. Where all the goals
/// come last it is blind, and gets no more.
const COUNTING_SHARE: u64 = 3;

/// Finishing first undoes this many steps: a state is often lost before the relaxation shows it.
const FIRST_RETREAT: usize = 4;

/// A search that fails starts again this many times as far back as before.
const RETREAT: usize = 3;

/// The work of setting up a search, for each state of the trail.
const SETUP_WORK: usize = 50;

pub type Path = Vec<OperatorId>;

/// One trail being made into a plan.
pub struct Repair<'a> {
    pub space: TaskSpace,
    pub start: StateId,
    pub trail: &'a Trail,
    pub traps: &'a RefCell<Traps>,
    /// How many states its searches have generated.
    pub steps: u64,
    pub meter: &'a Meter,
}

/// How far bridging has got.
#[derive(Default)]
struct Bridged {
    path: Path,
    /// The first moment of the trail at which the next bridge may land.
    shore: usize,
    /// How many steps before the path's end it starts.
    retreat: usize,
}

impl<'a> Repair<'a> {
    /// Follows the trail to the goals that it reaches, and goes on from there to the others.
    /// `None` proves that there is no plan.
    pub async fn run(&mut self) -> Option<Path> {
        let mut old = self.space.clone();
        old.goal.retain(|goal| goal.holds(self.trail.end()));
        let mut path = self.rejoin(&old.goal).await.unwrap_or_default();
        if old.goal.len() < self.space.goal.len() && self.trail.has_stale_goals {
            // Steps for a goal that has changed would only have to be undone.
            let tally = Budget::default();
            path = tally.within(FIRST_FUEL, || take_shortcuts(&mut old, self.start, path, &tally));
            self.meter.charge(tally.work() as usize).await;
        }
        // What stands in the way of the other goals may have been done some steps back.
        let (mut fuel, mut retreat) = (FIRST_FUEL, 0);
        loop {
            path.truncate(path.len().saturating_sub(retreat));
            match self.finish(&path, fuel).await {
                Outcome::Solved(rest) => return Some([path, rest].concat()),
                Outcome::Exhausted if path.is_empty() => return None,
                Outcome::Exhausted => {}
                Outcome::Paused => fuel = fuel.saturating_mul(2),
            }
            retreat = further(retreat);
        }
    }

    /// A path to `goal`, which holds at the trail's end.
    async fn rejoin(&mut self, goal: &[Literal]) -> Option<Path> {
        let (mut beside, findings) = self.search(&[], Aim::End, goal).await;
        let has_holes = self.trail.steps.iter().any(Vec::is_empty);
        let mut bridged = Bridged::default();
        let (mut fuel, mut retreat) = (FIRST_FUEL, FIRST_RETREAT);
        loop {
            match self.advance(&mut beside, fuel.saturating_mul(BESIDE_SHARE)).await {
                Outcome::Solved(path) => return Some(path),
                Outcome::Exhausted => return None,
                Outcome::Paused => {}
            }
            let share = fuel.saturating_mul(BRIDGE_SHARE);
            if has_holes && let Some(path) = self.bridge(&mut bridged, goal, share).await {
                return Some(path);
            }
            let mut path = self.out_of_traps(beside.path_to(findings.best.get()?.node)).await;
            path.truncate(path.len().saturating_sub(retreat));
            if let Outcome::Solved(rest) = self.finish(&path, fuel).await {
                return Some([path, rest].concat());
            }
            (fuel, retreat) = (fuel.saturating_mul(2), retreat.saturating_mul(2));
        }
    }

    /// Goes on to `goal`, unless some bridge takes more than `fuel`. Each has a search of its own,
    /// which the states around earlier ones do not distract.
    async fn bridge(&mut self, done: &mut Bridged, goal: &[Literal], fuel: u64) -> Option<Path> {
        while done.shore < self.trail.states.len() {
            let mut path = done.path[..done.path.len().saturating_sub(done.retreat)].to_vec();
            let (mut search, findings) = self.search(&path, Aim::Trail(done.shore), goal).await;
            let landing = || findings.best.get().filter(|best| best.estimate == 0);
            let outcome = self.advance_until(&mut search, fuel, || landing().is_some()).await;
            if let Outcome::Solved(rest) = outcome {
                return Some([path, rest].concat());
            }
            let Some(landing) = landing() else {
                done.retreat = further(done.retreat);
                break;
            };
            path.extend(search.path_to(landing.node));
            let (state, tally) = (self.end_of(&path).await, Budget::default());
            let run = self.trail.follow(&self.space, state, landing.moment, &tally);
            self.meter.charge(tally.work() as usize).await;
            let shore = landing.moment + run.len() + 1;
            *done = Bridged { path: [path, run].concat(), shore, retreat: 0 };
        }
        let end = self.end_of(&done.path).await;
        Literal::all_hold(goal, self.space.bits(end)).then(|| done.path.clone())
    }

    /// Searches from the end of `path` to the goal: as the planner does, and then by counting
    /// goals, which is not misled where the relaxation is, and looks at many more states.
    async fn finish(&mut self, path: &[OperatorId], fuel: u64) -> Outcome<OperatorId> {
        let end = self.end_of(path).await;
        if self.space.is_goal(&end) {
            return Outcome::Solved(Vec::new());
        }
        let mut search = guided_search(self.space.clone(), end, self.meter).await;
        let outcome = self.advance(&mut search, fuel).await;
        if outcome != Outcome::Paused {
            return outcome;
        }
        let (mut search, findings) = self.search(path, Aim::Goal, &self.space.goal.clone()).await;
        let mut outcome = self.advance(&mut search, fuel).await;
        let has_gained = findings.best.get().is_some_and(|best| best.node.index() > 0);
        if outcome == Outcome::Paused && has_gained {
            outcome = self.advance(&mut search, fuel.saturating_mul(COUNTING_SHARE)).await;
        }
        if outcome == Outcome::Exhausted { Outcome::Paused } else { outcome }
    }

    /// `path`, up to the last state that is not seen to be a dead end.
    async fn out_of_traps(&mut self, mut path: Path) -> Path {
        loop {
            let (end, tally) = (self.end_of(&path).await, Budget::default());
            let is_trapped = self.traps.borrow_mut().examine(&self.space, end, &tally);
            self.meter.charge(tally.work() as usize).await;
            if !is_trapped || path.pop().is_none() {
                return path;
            }
        }
    }

    /// A search from the end of `path`, which stops at `goal`.
    async fn search(
        &mut self,
        path: &[OperatorId],
        aim: Aim,
        goal: &[Literal],
    ) -> (Search<'a, TaskSpace>, Rc<Findings>) {
        let end = self.end_of(path).await;
        let mut space = self.space.clone();
        space.goal = goal.to_vec();
        self.meter.charge(SETUP_WORK * self.trail.states.len()).await;
        rejoin::search(space, end, aim, (self.trail, self.traps))
    }

    async fn end_of(&mut self, path: &[OperatorId]) -> StateId {
        let tally = Budget::default();
        let end = path.iter().fold(self.start, |state, &it| self.space.apply(&state, it, &tally));
        self.meter.charge(tally.work() as usize).await;
        end
    }

    /// Advances `search` by about `fuel`.
    async fn advance(
        &mut self,
        search: &mut Search<'_, TaskSpace>,
        fuel: u64,
    ) -> Outcome<OperatorId> {
        self.advance_until(search, fuel, || false).await
    }

    /// Likewise, but pauses early once `is_done`.
    async fn advance_until(
        &mut self,
        search: &mut Search<'_, TaskSpace>,
        fuel: u64,
        is_done: impl Fn() -> bool,
    ) -> Outcome<OperatorId> {
        let (tally, before) = (Budget::default(), search.counts().generated);
        loop {
            let (outcome, work) = tally.measure(|| tally.within(SLICE, || search.advance(&tally)));
            self.meter.charge(work as usize).await;
            if outcome != Outcome::Paused || tally.work() >= fuel || is_done() {
                self.steps += search.counts().generated - before;
                return outcome;
            }
        }
    }
}

fn further(retreat: usize) -> usize {
    retreat.saturating_add(1).saturating_mul(RETREAT)
}
