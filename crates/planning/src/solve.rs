//! Solving one problem.

use pddl::{Domain, Plan, Problem, validate};
use utility::{Budget, Stop};

use crate::race::{Brief, Race, Solved};
use crate::{Kinds, Knowledge, Solver};

/// Even a plan that was found at once gets this much work on improving it: a few milliseconds.
const LEAST_IMPROVEMENT: u64 = 400_000;

/// What validating and writing the plan take, for each step and each initial fact. The time for it
/// is kept back from improvement.
const STEP_FINISH_WORK: u64 = 150;
const FACT_FINISH_WORK: u64 = 10;

/// How to solve and to learn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The kinds of knowledge to use and to learn.
    pub kinds: Kinds,
    /// Seeds every random choice.
    pub seed: u64,
    /// Whether to go on improving the plan until the budget is spent.
    pub anytime: bool,
    /// Whether the knowledge is kept afterwards, which makes it worth learning from the result.
    pub retain: bool,
    /// Whether to make do with what is known: no practice on the problem, and no new rules.
    pub is_closed_book: bool,
}

/// How a problem ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// A plan that the validator accepted.
    Solved(Solution),
    /// It is proved that there is no plan.
    Unsolvable {
        /// The goals that cannot be reached even one at a time, as PDDL.
        unreachable: Vec<String>,
    },
    /// No plan was found, and none was ruled out.
    GaveUp,
    /// A limit was reached before any plan was found.
    Stopped(Stop),
}

/// A checked plan.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The steps.
    pub plan: Plan,
    /// Its cost, as the validator computed it.
    pub cost: f64,
    /// What found it.
    pub solver: Solver,
    /// The work spent until the first plan, before any was spent on improving it.
    pub work: u64,
}

/// Solves `problem`, and adds to `knowledge` what that taught. New items name `source` as origin.
pub fn solve(
    domain: &Domain,
    problem: &Problem,
    source: &str,
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
) -> Outcome {
    let mut race = Race::new(Brief { domain, problem, source, options, budget });
    let (finish, work) = budget.measure(|| race.run(knowledge));
    let (plan, solver) = match finish {
        Ok(winner) => winner,
        Err(outcome) => return outcome,
    };
    let fuel = if options.anytime { u64::MAX } else { work.max(LEAST_IMPROVEMENT) };
    budget.set_aside(
        STEP_FINISH_WORK * plan.len() as u64 + FACT_FINISH_WORK * problem.init.len() as u64,
    );
    let plan = budget.within(fuel, || race.improve(plan, solver));
    match validate(domain, problem, &plan) {
        Ok(cost) => {
            if options.retain {
                race.retain(&Solved { plan: &plan, solver, work }, knowledge);
            }
            Outcome::Solved(Solution { plan, cost, solver, work })
        }
        // Only a bug can lead here. It must cost the user no more than time.
        Err(flaw) if cfg!(debug_assertions) => {
            panic!("{} made an invalid plan: {flaw}", solver.name())
        }
        Err(_) if options.kinds == Kinds::NONE => Outcome::GaveUp,
        Err(_) => solve(
            domain,
            problem,
            source,
            knowledge,
            Options { kinds: Kinds::NONE, ..options },
            budget,
        ),
    }
}
