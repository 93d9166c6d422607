//! Adaptation: from an old plan to one for the new problem.

use pddl::Plan;
use utility::Budget;

use super::rejoin::{Explore, Findings, Rejoin};
use super::shortcut::take_shortcuts;
use super::trail::Trail;
use super::{Case, Mapping};
use crate::ground::{Grounding, Meter, OperatorId, Resumable};
use crate::search::{Mode, Outcome, Queues, Search, Space, StateId, TaskSpace, guided_search};

/// The work between two chances to pause.
const SLICE: u64 = 20_000;

/// The fuel of the first search for the goals. Each one that runs out doubles it.
const FIRST_FUEL: u64 = 300_000;

/// Rejoining gets this many times as much: its states are cheap, and it keeps more of the old plan.
const REJOIN_SHARE: u64 = 4;

/// Each search for the goals gives up this many times as much of the old plan's end as the last.
const RETREAT: usize = 3;

/// A case's plan, made to fit.
pub struct Adapted {
    space: TaskSpace,
    start: StateId,
    path: Path,
    /// How many partial plans were examined: Francis & Ram's adaptation steps.
    pub steps: u64,
}

impl Adapted {
    /// The plan, which solves the new problem.
    pub fn plan(&self) -> Plan {
        self.path.iter().map(|&operator| self.space.task().step(operator)).collect()
    }

    /// Makes the plan cheaper by shortcuts, until the budget is spent.
    pub fn improve(&mut self, budget: &Budget) {
        let path = std::mem::take(&mut self.path);
        self.path = take_shortcuts(&mut self.space, self.start, path, budget);
    }
}

/// One case being adapted to one problem, in as many slices of work as the caller likes.
pub struct Adaptation<'a>(Resumable<'a, Option<Adapted>>);

impl<'a> Adaptation<'a> {
    /// Does no work yet.
    pub fn new(grounding: Grounding<'a>, case: Case, mapping: Mapping) -> Self {
        Self(Resumable::new(async move |meter: &Meter| {
            let task = grounding.task(meter).await.ok()?;
            let mut space = TaskSpace::new(task.clone(), meter).await;
            let tally = Budget::default();
            let start = space.state(&task.initial, &tally);
            let trail = Trail::new(grounding.domain, &case, &mapping, &mut space, &tally);
            meter.charge(tally.work() as usize).await;

            let mut adapter = Adapter { space, start, steps: 0, meter };
            let path = adapter.adapt(&trail).await?;
            Some(Adapted { space: adapter.space, start, path, steps: adapter.steps })
        }))
    }

    /// Works until the budget is spent, which gives `None`, or to the end. That is a plan, unless
    /// the problem turns out to have none. It is for the caller to give up before then.
    ///
    /// # Panics
    /// If it has already come to the end.
    pub fn advance(&mut self, budget: &Budget) -> Option<Option<Adapted>> {
        self.0.advance(budget)
    }
}

type Path = Vec<OperatorId>;

struct Adapter<'a> {
    space: TaskSpace,
    start: StateId,
    steps: u64,
    meter: &'a Meter,
}

impl Adapter<'_> {
    /// Follows the trail to the goals that it reaches, and goes on from there to the others.
    async fn adapt(&mut self, trail: &Trail) -> Option<Path> {
        let mut old = self.space.clone();
        old.goal.retain(|goal| goal.holds(trail.end()));
        let mut path = self.rejoin(trail, old.clone()).await?;
        if old.goal.len() < self.space.goal.len() && trail.has_stale_goals {
            // Steps for a goal that has changed would only have to be undone.
            let tally = Budget::default();
            path = tally.within(FIRST_FUEL, || take_shortcuts(&mut old, self.start, path, &tally));
            self.meter.charge(tally.work() as usize).await;
        }
        // What stands in the way of the other goals may have been done some steps back.
        let (mut fuel, mut retreat) = (FIRST_FUEL, 0);
        loop {
            path.truncate(path.len().saturating_sub(retreat));
            match self.extend(&path, fuel).await {
                Outcome::Solved(rest) => return Some([path, rest].concat()),
                Outcome::Exhausted if path.is_empty() => return None,
                Outcome::Exhausted => {}
                Outcome::Paused => fuel = fuel.saturating_mul(2),
            }
            retreat = retreat.saturating_add(1).saturating_mul(RETREAT);
        }
    }

    /// A path to the goal of `old`. While the search for one is stuck, the planner's own search
    /// tries to finish from where that has got to.
    async fn rejoin(&mut self, trail: &Trail, old: TaskSpace) -> Option<Path> {
        let (findings, facts) = (Findings::default(), old.task().facts.len());
        let mut search = Search::new(old, self.start, Mode::Eager)
            .guided_by(Rejoin::new(trail, &findings), Queues::Plain)
            .guided_by(Explore::new(facts, &findings), Queues::Plain);
        let mut fuel = REJOIN_SHARE * FIRST_FUEL;
        let path = loop {
            match run(&mut search, fuel, self.meter).await {
                Outcome::Solved(path) => break path,
                Outcome::Exhausted => return None,
                Outcome::Paused => {}
            }
            let path = search.path_to(findings.best.get()?.1);
            if let Outcome::Solved(rest) = self.extend(&path, fuel / REJOIN_SHARE).await {
                break [path, rest].concat();
            }
            fuel = fuel.saturating_mul(2);
        };
        self.steps += search.counts().generated;
        Some(path)
    }

    /// Searches from the end of `path` to the goal, as the planner does.
    async fn extend(&mut self, path: &[OperatorId], fuel: u64) -> Outcome<OperatorId> {
        let tally = Budget::default();
        let end = path.iter().fold(self.start, |state, &it| self.space.apply(&state, it, &tally));
        self.meter.charge(tally.work() as usize).await;
        if self.space.is_goal(&end) {
            return Outcome::Solved(Vec::new());
        }
        let mut search = guided_search(self.space.clone(), end, self.meter).await;
        let outcome = run(&mut search, fuel, self.meter).await;
        self.steps += search.counts().generated;
        outcome
    }
}

/// Advances `search` by about `fuel`.
async fn run<S: Space>(search: &mut Search<'_, S>, fuel: u64, meter: &Meter) -> Outcome<S::Move> {
    let tally = Budget::default();
    loop {
        let (outcome, work) = tally.measure(|| tally.within(SLICE, || search.advance(&tally)));
        meter.charge(work as usize).await;
        if outcome != Outcome::Paused || tally.work() >= fuel {
            return outcome;
        }
    }
}
