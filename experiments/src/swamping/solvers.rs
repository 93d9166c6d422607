//! Francis & Ram's three problem solvers, put together from the planner's parts.

use itertools::{Itertools, izip};
use pddl::{Domain, Plan, Problem};
use planning::cases::{self, Adaptation, Probe};
use planning::ground::{Grounding, Resumable};
use planning::guidance::{Guidance, GuidedPlanner};
use planning::search::{Outcome, Planner, Status, TaskSpace, Trace};
use planning::search_rules::{WithRules, explain};
use planning::{Case, SearchRule};
use utility::{Budget, Cadence, Library, Lookups, Record, Retrieval};

/// The most work on explaining one solution. Half of it goes to looking for dead ends.
const EXPLAINING_FUEL: u64 = 200_000;

/// A solver that learns.
pub trait Learner: Sized {
    type Item: Clone;
    const LIBRARY: Library;

    fn with(items: Vec<Self::Item>, retrieval: Retrieval) -> Self;

    /// Where its knowledge leads to no plan, it resorts to unguided search.
    fn solve(&self, grounding: &Grounding, budget: &Budget) -> Attempt;
}

/// What a solver made of one problem.
#[derive(Default)]
pub struct Attempt {
    pub plan: Option<Plan>,
    /// The states or partial plans that it examined: C_p.
    pub steps: u64,
    pub lookups: Lookups,
    /// What items did, by their position among the solver's own.
    pub activity: Vec<(usize, Record)>,
}

impl Attempt {
    /// Goes on by unguided search, unless there is a plan already.
    fn or_unguided(mut self, grounding: &Grounding, budget: &Budget) -> Self {
        if self.plan.is_none() {
            let mut planner = Planner::on(grounding);
            if let Status::Solved(plan) = planner.advance(budget) {
                self.steps += steps(planner.counts().expanded, Some(&plan));
                self.plan = Some(plan);
            }
        }
        self
    }
}

/// A leap passes through states without expanding them, so there are at least as many as the
/// plan has steps.
fn steps(examined: u64, plan: Option<&Plan>) -> u64 {
    examined.max(plan.map_or(0, Vec::len) as u64)
}

/// The control-rule problem solver, which retrieves at each step.
pub struct ControlRules {
    guidance: Guidance,
    retrieval: Retrieval,
}

impl Learner for ControlRules {
    type Item = SearchRule;
    const LIBRARY: Library = Library {
        name: "rule",
        module: "the matcher",
        cadence: Cadence::EachStep,
        attention: None,
    };

    fn with(rules: Vec<SearchRule>, retrieval: Retrieval) -> Self {
        Self { guidance: Guidance { rules, ..Guidance::default() }, retrieval }
    }

    fn solve(&self, grounding: &Grounding, budget: &Budget) -> Attempt {
        let mut planner = GuidedPlanner::new(grounding, self.guidance.clone(), self.retrieval);
        let plan = match planner.advance(budget) {
            Outcome::Solved(plan) => Some(plan),
            Outcome::Exhausted | Outcome::Paused => None,
        };
        let steps = steps(planner.counts().expanded, plan.as_ref());
        let records = planner.records().rules;
        let matching: i64 = records.iter().map(|record| record.match_cost).sum();
        let work = matching as u64 + self.preparation(grounding, budget).unwrap_or(0);
        let activity = records.into_iter().enumerate().collect();
        Attempt { plan, steps, lookups: Lookups { count: steps, work }, activity }
            .or_unguided(grounding, budget)
    }
}

impl ControlRules {
    /// Every distinct rule that explains the plans of `cases`, which are those of `problems`.
    pub fn learn(domain: &Domain, problems: &[Problem], cases: &[Case]) -> Vec<SearchRule> {
        let budget = Budget::default();
        let lessons = |(seed, problem, case): (u64, _, &Case)| {
            let mut trace = Trace::new(&Grounding::new(domain, problem), &case.plan, &budget)?;
            Some(explain(&mut trace, seed, EXPLAINING_FUEL, &budget))
        };
        izip!(0.., problems, cases).filter_map(lessons).flatten().unique().collect()
    }

    /// The work that search spent on making the rules ready for the task. It grows with the
    /// library, so it is part of retrieval, but no rule's record has it.
    fn preparation(&self, grounding: &Grounding, budget: &Budget) -> Option<u64> {
        let task = grounding.advance(budget)?.ok()?;
        let mut space = Resumable::new(async |meter| TaskSpace::new(task, meter).await);
        let (space, tally) = (space.advance(&Budget::default())?, Budget::default());
        let setting = (grounding.domain, grounding.problem);
        WithRules::new(space, setting, &self.guidance.rules, self.retrieval, &tally);
        Some(tally.work())
    }
}

/// The case-based reasoner, which retrieves once.
pub struct Cases {
    library: cases::Library,
    retrieval: Retrieval,
}

impl Learner for Cases {
    type Item = Case;
    const LIBRARY: Library =
        Library { name: "case", module: "case retrieval", cadence: Cadence::Once, attention: None };

    fn with(items: Vec<Case>, retrieval: Retrieval) -> Self {
        let mut library = cases::Library::default();
        items.into_iter().for_each(|case| library.retain(case));

        Self { library, retrieval }
    }

    fn solve(&self, grounding: &Grounding, budget: &Budget) -> Attempt {
        let Grounding { domain, problem, .. } = *grounding;
        let retrieve = || {
            self.library.cases().first()?;
            let probe = Probe::new(domain, problem, budget);
            self.library.retrieve(domain, &probe, self.retrieval, budget)
        };
        let (found, work) = budget.measure(retrieve);
        let mut attempt = Attempt { lookups: Lookups { count: 1, work }, ..Attempt::default() };
        if let Some(found) = found {
            attempt.activity.push((found.case, Record { used: 1, ..Record::default() }));
            let case = self.library.cases()[found.case].clone();
            let mut adaptation = Adaptation::new(grounding.clone(), case, found.mapping);
            if let Some(Some(adapted)) = adaptation.advance(budget) {
                attempt.plan = Some(adapted.plan());
                attempt.steps = steps(adapted.steps, attempt.plan.as_ref());
            }
        }
        attempt.or_unguided(grounding, budget)
    }
}

impl Cases {
    /// Solves `problems` in turn, and retains them all.
    pub fn learn(domain: &Domain, problems: &[Problem]) -> Vec<Case> {
        let (mut solver, budget) = (Self::with(Vec::new(), Retrieval::Indexed), Budget::default());
        for problem in problems {
            let plan = solver.solve(&Grounding::new(domain, problem), &budget).plan;
            let plan = plan.expect("there is a tool for each fault");
            solver.library.retain(Case::new(Probe::new(domain, problem, &budget), plan, 0));
        }
        solver.library.cases().to_vec()
    }
}
