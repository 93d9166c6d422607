//! Which solved problems are kept.

use pddl::Domain;
use utility::Budget;

use super::{Case, Probe};
use crate::race::{Brief, Race};
use crate::{Example, Item, Kind, Knowledge, Options, Standing, learn};

/// The most objects, facts and steps in a case, which keeps it to a few hundred kilobytes.
const LARGEST: usize = 20_000;

/// A given plan is kept if its problem cannot be solved with this much work.
const TRIAL_FUEL: u64 = 2_000_000;

/// A person is waiting for `correct`, so skills get a fraction of a second.
const CORRECTION_FUEL: u64 = 40_000_000;

/// Keeps `case`, unless it is too large. It takes the place of an earlier one of its problem.
pub fn retain(case: Case, origin: String, knowledge: &mut Knowledge) {
    if !case.is_correction && case.situation.size() + case.plan.len() > LARGEST {
        return;
    }
    let key = |case: &Case| (case.signature.problem, case.is_correction);
    match knowledge.cases.iter_mut().find(|item| key(&item.content) == key(&case)) {
        Some(earlier) => {
            if case.is_correction {
                earlier.standing = Standing::Active;
            }
            earlier.content = case;
        }
        None => knowledge.cases.push(Item::new(case, origin)),
    }
}

/// Keeps the given plans of those `examples` that are not solved in a moment without them.
pub fn retain_given(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
) {
    if !options.kinds.contains(Kind::Cases) {
        return;
    }
    for &Example { source, problem, plan } in examples {
        let Some(plan) = plan.filter(|_| budget.stop().is_none()) else { continue };
        let options = Options { is_closed_book: true, ..options };
        let mut race = Race::new(Brief { domain, problem, source, options, budget });
        let is_easy = options.kinds.contains(Kind::Skills)
            && budget.within(TRIAL_FUEL, || race.run(&mut knowledge.clone())).is_ok();
        if !is_easy {
            let case = Case::new(Probe::new(domain, problem, budget), plan.to_vec(), 0);
            retain(case, format!("the plan given in {source}"), knowledge);
        }
    }
}

/// Makes the example's plan the one that its problem gets from now on, and learns skills from it.
pub fn correct(
    domain: &Domain,
    example: Example,
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
) {
    let Some(plan) = example.plan else { return };
    let case = Case::new(Probe::new(domain, example.problem, budget), plan.to_vec(), 0);
    // Without cases, the problem is solved afresh, so it shows what the skills still lack.
    let kinds = Kind::ALL.into_iter().filter(|&it| it != Kind::Cases && options.kinds.contains(it));
    let options = Options { kinds: kinds.collect(), ..options };
    budget.within(CORRECTION_FUEL, || {
        learn(domain, &[example], knowledge, options, budget, &mut |_, _| ());
    });
    let origin = format!("a correction of {}", example.source);
    retain(Case { is_correction: true, ..case }, origin, knowledge);
}
