//! The solver that searches with the active macros and search rules.

use pddl::Plan;
use utility::{Record, Retrieval};

use super::{Brief, Contender, FIRST_TURN, Solved, Solver, Turn, shorten};
use crate::ground::Grounding;
use crate::guidance::{Guidance, GuidedPlanner, Records, Taught, learn_from};
use crate::search::{Outcome, Trace};
use crate::{Item, Kind, Knowledge, Standing};

/// Learning from a solution takes at most this part of the work that finding it took.
const LESSON_DIVISOR: u64 = 20;

pub struct GuidedSolver<'a> {
    brief: Brief<'a>,
    /// Shared with plain search, so that a large task is neither grounded nor stored twice.
    grounding: Grounding<'a>,
    /// Absent before the first turn, and if there is nothing to be guided by.
    search: Option<(Guidance, GuidedPlanner<'a>)>,
    /// The part of the search's records that the items have been given.
    posted: Records,
}

impl<'a> GuidedSolver<'a> {
    pub fn new(brief: Brief<'a>, grounding: &Grounding<'a>) -> Self {
        Self { brief, grounding: grounding.clone(), search: None, posted: Records::default() }
    }
}

impl Contender for GuidedSolver<'_> {
    fn take_turn(&mut self, fuel: u64, knowledge: &mut Knowledge) -> Turn {
        let Brief { domain, problem, options, budget, .. } = self.brief;
        if self.search.is_none() && is_proven(knowledge) {
            let mut guidance = Guidance::active(knowledge, options.kinds);
            guidance.confine_to(domain, problem);
            self.search = (!guidance.is_empty()).then(|| {
                (
                    guidance.clone(),
                    GuidedPlanner::new(&self.grounding, guidance, Retrieval::Indexed),
                )
            });
        }
        let Some((guidance, planner)) = &mut self.search else { return Turn::Withdrawn };
        let outcome = budget.within(fuel, || planner.advance(budget));
        let (records, has_won) = (planner.records(), matches!(outcome, Outcome::Solved(_)));
        post(&guidance.macros, &records.macros, &mut self.posted.macros, has_won, knowledge);
        post(&guidance.rules, &records.rules, &mut self.posted.rules, has_won, knowledge);
        match outcome {
            Outcome::Solved(plan) => Turn::Solved(plan),
            Outcome::Paused => Turn::Paused,
            Outcome::Exhausted => Turn::Withdrawn,
        }
    }

    fn improve(&mut self, plan: Plan) -> Plan {
        shorten(self.brief, plan)
    }

    /// Where search had to work for the solution, it teaches.
    fn retain(&mut self, solved: &Solved, knowledge: &mut Knowledge) {
        let Brief { source, options, budget, .. } = self.brief;
        let is_wanted =
            [Kind::Macros, Kind::Rules].into_iter().any(|it| options.kinds.contains(it));
        let is_searched = matches!(solved.solver, Solver::Search | Solver::GuidedSearch);
        if is_wanted && is_searched && solved.work > FIRST_TURN && !options.is_closed_book {
            let fuel = solved.work / LESSON_DIVISOR;
            budget.within(fuel, || {
                if let Some(mut trace) = Trace::new(&self.grounding, solved.plan, budget) {
                    learn_from(&mut trace, source, knowledge, options, (fuel, budget));
                }
            });
        }
    }
}

/// Whether some active item has ever been of use. Half of the work is not risked on hearsay.
fn is_proven(knowledge: &Knowledge) -> bool {
    fn any<T>(items: &[Item<T>]) -> bool {
        items.iter().any(|item| item.standing == Standing::Active && item.record.used > 0)
    }
    any(&knowledge.macros) || any(&knowledge.search_rules)
}

/// Adds to the items' records what is new in `records`. Costs count at once, and uses only in a
/// search that wins. A use is taken to save what uses saved when they were measured.
fn post<T: Taught>(
    items: &[T],
    records: &[Record],
    posted: &mut Vec<Record>,
    has_won: bool,
    knowledge: &mut Knowledge,
) {
    posted.resize(items.len(), Record::default());
    for ((content, &record), posted) in items.iter().zip(records).zip(posted) {
        let record = Record { used: if has_won { record.used } else { 0 }, ..record };
        let total = &mut content.item(knowledge, "").record;
        *total += total.extrapolated(record - *posted);
        *posted = record;
    }
}
