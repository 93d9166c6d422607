//! The complete planner: ground the task, prepare the heuristics, and search.

use pddl::{Domain, Plan, Problem};
use utility::Budget;

use super::goal_text::goal_text;
use super::landmark_count::LandmarkCount;
use super::landmarks::Landmarks;
use super::novelty::Novelty;
use super::relaxed_plan::RelaxedPlan;
use super::{Counts, GroundSpace, Mode, Outcome, Queues, Search, StateId, TaskSpace};
use crate::ground::{Meter, Relaxation, Resumable, Unreachable, ground};

/// Where a [`Planner`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It found this plan.
    Solved(Plan),
    /// It proved that there is no plan.
    Unsolvable {
        /// The goals that cannot be reached even one at a time, as PDDL. Empty if the proof came
        /// from exhausting the state space.
        unreachable: Vec<String>,
    },
    /// The fuel ran out or a limit was reached. Another call goes on from here.
    Paused,
}

/// Solves one problem by search alone, in as many slices of work as the caller likes.
/// The result does not depend on the slicing.
pub struct Planner<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    stage: Stage<'a>,
}

type TaskSearch = Box<Search<'static, TaskSpace>>;

enum Stage<'a> {
    Preparing(Resumable<'a, Result<TaskSearch, Unreachable>>),
    Searching(TaskSearch),
    Refuted(Unreachable),
}

impl<'a> Planner<'a> {
    /// Does no work yet.
    pub fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        let prepare = async move |meter: &Meter| {
            let task = ground(domain, problem, meter).await?;
            let initial = task.initial.clone();
            let mut space = TaskSpace::new(task, meter).await;
            let tally = Budget::default();
            let start = space.state(&initial, &tally);
            meter.charge(tally.work() as usize).await;
            Ok(Box::new(guided_search(space, start, meter).await))
        };
        Self { domain, problem, stage: Stage::Preparing(Resumable::new(prepare)) }
    }

    /// Works until there is an answer or the budget is spent.
    pub fn advance(&mut self, budget: &Budget) -> Status {
        if let Stage::Preparing(job) = &mut self.stage
            && let Some(prepared) = job.advance(budget)
        {
            self.stage = prepared.map_or_else(Stage::Refuted, Stage::Searching);
        }
        match &mut self.stage {
            Stage::Preparing(_) => Status::Paused,
            Stage::Searching(search) => match search.advance(budget) {
                Outcome::Solved(path) => {
                    let task = search.space().task();
                    Status::Solved(path.into_iter().map(|operator| task.step(operator)).collect())
                }
                Outcome::Exhausted => Status::Unsolvable { unreachable: Vec::new() },
                Outcome::Paused => Status::Paused,
            },
            Stage::Refuted(Unreachable(places)) => {
                let goals = self.problem.goal.conjuncts();
                let text = |&place: &usize| goal_text(self.domain, self.problem, &goals[place]);
                Status::Unsolvable { unreachable: places.iter().map(text).collect() }
            }
        }
    }

    /// How much it has searched so far; nothing while it is still grounding.
    pub fn counts(&self) -> Counts {
        match &self.stage {
            Stage::Searching(search) => search.counts(),
            Stage::Preparing(_) | Stage::Refuted(_) => Counts::default(),
        }
    }
}

/// The planner's search from `start` to the space's goal: lazy, and guided in turn by relaxed
/// plans, landmarks and novelty. Run it inside a [`Resumable`].
pub async fn guided_search<'a, S: GroundSpace>(
    space: S,
    start: StateId,
    meter: &Meter,
) -> Search<'a, S> {
    let base = space.base();
    let relaxation = Relaxation::new(base.task(), &base.goal, meter).await;
    let landmarks = LandmarkCount::new(Landmarks::find(base, start, &relaxation, meter).await);
    let novelty = Novelty::new(base.task().facts.len(), landmarks.ceiling());
    let relaxed_plan = RelaxedPlan::new(base, relaxation, meter).await;
    Search::new(space, start, Mode::Lazy)
        .guided_by(relaxed_plan, Queues::WithPreferred)
        .guided_by(landmarks, Queues::WithPreferred)
        .guided_by(novelty, Queues::WithPreferred)
}
