//! Choosing the nearest of a few cases.
//!
//! A problem is compared with every moment of a case's plan, not only with its start: when an agent
//! plans again, it has often carried out some of the steps.

use itertools::Itertools;
use pddl::{Change, Condition, Domain, Fact, Problem, Step};
use rustc_hash::FxHashSet;
use utility::Budget;

use super::gauge::lowest;
use super::{Case, Mapping, Signature, Situation};
use crate::Cue;
use crate::lifted::instantiate;

/// Below this, the old plan says too little about the new problem.
const LEAST_SIMILARITY: f64 = 0.7;

/// Names that fit this well are trusted, and the structure is not asked.
const TELLING_NAMES: f64 = 0.9;

/// How many cases are mapped by structure, which costs many times what mapping by name does.
const MOST_MAPPED: usize = 2;

/// Mapping a case may take this part of the work that it could save, and a millisecond in any case.
const MAPPING_FUEL: (u64, u64) = (16, 100_000);

/// The work of hashing, sorting or looking up one fact.
const FACT_WORK: u64 = 4;

/// A problem, ready to be compared with cases.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Its objects and facts.
    pub situation: Situation,
    /// Its hashes.
    pub signature: Signature,
}

/// The case that was retrieved, and how it fits.
#[derive(Clone, Debug)]
pub struct Match {
    /// The number that the case was offered under.
    pub case: usize,
    /// From its objects to the problem's.
    pub mapping: Mapping,
    /// One, less the facts that differ as a share of both sides' states and goals.
    pub similarity: f64,
    /// How many of its steps lead to the state that is most like the problem's.
    pub moment: usize,
    /// Whether it is a case of this very problem.
    pub is_exact: bool,
}

impl Probe {
    /// Describes `problem`.
    pub fn new(domain: &Domain, problem: &Problem, budget: &Budget) -> Self {
        let situation = Situation::of(domain, problem);
        budget.spend(3 * FACT_WORK * situation.size() as u64);
        Self { signature: Signature::of(domain, problem, &situation), situation }
    }

    /// The cues under which to look for cases.
    pub fn cues(&self) -> Vec<Cue> {
        self.signature.cues()
    }

    /// The nearest of the numbered `cases`, if any is near. A correction of the problem comes first.
    pub fn nearest(
        &self,
        domain: &Domain,
        cases: &[(usize, &Case)],
        budget: &Budget,
    ) -> Option<Match> {
        budget.spend(cases.len() as u64);
        let new = &self.situation;
        let same =
            cases.iter().filter(|(_, case)| case.signature.problem == self.signature.problem);
        if let Some(&(case, it)) = same.max_by_key(|(_, case)| case.is_correction) {
            let mapping = Mapping::by_name(&it.situation, new);
            return Some(Match { case, mapping, similarity: 1.0, moment: 0, is_exact: true });
        }
        let comparable = cases.iter().filter(|(_, case)| is_comparable(&case.situation, new));
        let comparisons =
            comparable.map(|&(number, case)| Comparison { domain, number, case, new, budget });
        let comparisons = comparisons.collect_vec();
        let mut best = most_similar(comparisons.iter().map(Comparison::by_name))?;
        if best.similarity < TELLING_NAMES {
            let cues = self.cues();
            let shared = |it: &&Comparison| {
                it.case.signature.cues().iter().filter(|cue| cues.contains(cue)).count()
            };
            let likely = comparisons.iter().sorted_by_cached_key(shared).rev().take(MOST_MAPPED);
            best = most_similar(likely.map(Comparison::by_structure).chain([best]))?;
        }
        (best.similarity >= LEAST_SIMILARITY).then_some(best)
    }
}

/// Whether they are of about one size, as near problems are.
fn is_comparable(old: &Situation, new: &Situation) -> bool {
    let (old, new) = (old.size() as f64, new.size() as f64);
    old.min(new) >= LEAST_SIMILARITY * old.max(new)
}

fn most_similar(matches: impl Iterator<Item = Match>) -> Option<Match> {
    matches.max_by(|a, b| a.similarity.total_cmp(&b.similarity))
}

struct Comparison<'a> {
    domain: &'a Domain,
    number: usize,
    case: &'a Case,
    new: &'a Situation,
    budget: &'a Budget,
}

impl Comparison<'_> {
    /// If most names fit, the structure places the few objects that are left.
    fn by_name(&self) -> Match {
        let old = &self.case.situation;
        let found = self.assess(Mapping::by_name(old, self.new));
        let most = old.objects.len().min(self.new.objects.len());
        if (most / 2..most).contains(&found.mapping.len()) {
            return self.complete(found.mapping, found.moment);
        }
        found
    }

    /// The first mapping tells the moment, whose state then tells like objects apart.
    fn by_structure(&self) -> Match {
        let attempt = |moment| self.complete(Mapping::empty(&self.case.situation), moment);
        let first = attempt(0);
        let second = (first.moment > 0).then(|| attempt(first.moment));
        second.filter(|second| second.similarity > first.similarity).unwrap_or(first)
    }

    fn complete(&self, mapping: Mapping, moment: usize) -> Match {
        let Self { domain, case, new, budget, .. } = *self;
        let state = self.replay(&case.plan[..moment], |_, _, _| ());
        let state = state.into_iter().sorted_unstable().collect_vec();
        let fuel = (case.effort / MAPPING_FUEL.0).max(MAPPING_FUEL.1);
        let old = (&case.situation, &state[..]);
        self.assess(budget.within(fuel, || mapping.complete(domain, old, new, budget)))
    }

    fn assess(&self, mapping: Mapping) -> Match {
        let (old, new) = (&self.case.situation, self.new);
        let is_among = |fact: &Fact, facts: &[Fact]| {
            mapping.fact(fact).is_some_and(|fact| facts.binary_search(&fact).is_ok())
        };
        let differences = |old: &[Fact], new: &[Fact]| {
            self.budget.spend(FACT_WORK * old.len() as u64);
            old.len() + new.len() - 2 * old.iter().filter(|fact| is_among(fact, new)).count()
        };
        let mut slopes = vec![0; self.case.plan.len() + 1];
        slopes[0] = differences(&old.state, &new.state) as i32;
        self.replay(&self.case.plan, |step, fact, value| {
            slopes[step + 1] += if is_among(fact, &new.state) == value { -1 } else { 1 };
        });
        let (gap, moment) = lowest(&slopes);
        let changed =
            gap as usize + differences(&old.map, &new.map) + differences(&old.goals, &new.goals);
        let all = old.state.len() + new.state.len() + old.goals.len() + new.goals.len();
        let similarity = 1.0 - changed as f64 / all.max(1) as f64;
        Match { case: self.number, mapping, similarity, moment, is_exact: false }
    }

    /// The case's state after `steps`. Tells `changed` the step, the fact and its new value.
    fn replay(
        &self,
        steps: &[Step],
        mut changed: impl FnMut(usize, &Fact, bool),
    ) -> FxHashSet<Fact> {
        let mut state: FxHashSet<Fact> = self.case.situation.state.iter().cloned().collect();
        for (place, step) in steps.iter().enumerate() {
            for (fact, value) in plain_effects(self.domain, step) {
                self.budget.spend(2 * FACT_WORK);
                if if value { state.insert(fact.clone()) } else { state.remove(&fact) } {
                    changed(place, &fact, value);
                }
            }
        }
        state
    }
}

/// The values that a step gives to facts wherever it is taken, deletions first.
pub(super) fn plain_effects(domain: &Domain, step: &Step) -> impl Iterator<Item = (Fact, bool)> {
    let effects = domain.actions[step.action].effects.iter();
    let plain = effects.filter(|it| it.forall.is_empty() && it.when == Condition::TRUE);
    [false, true].into_iter().cartesian_product(plain).filter_map(|(value, effect)| {
        let ((Change::Add(atom), true) | (Change::Delete(atom), false)) = (&effect.change, value)
        else {
            return None;
        };
        let arguments = instantiate(&atom.terms, &step.arguments);
        Some((Fact { predicate: atom.predicate, arguments }, value))
    })
}
