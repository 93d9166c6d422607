//! A solved problem, as an item of knowledge.

use itertools::Itertools;
use pddl::{Domain, ObjectId, Plan, Problem};
use utility::{Budget, Record};

use super::{Probe, Signature, Situation};
use crate::{Content, Cue, Item, Kind, Knowledge};

/// How many goals, and how many steps, a description spells out.
const MOST_DESCRIBED: usize = 3;

/// A solved problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The problem.
    pub situation: Situation,
    /// What it is indexed by.
    pub signature: Signature,
    /// Its solution. An edit of the domain may have broken it.
    pub plan: Plan,
    /// The work that solving it takes without a case, or zero if that is not known.
    pub effort: u64,
    /// The steps that adaptation has put into the plan since one was last made from scratch.
    pub patches: usize,
    /// Whether a person gave the plan as the one that this problem is to get.
    pub is_correction: bool,
}

impl Case {
    /// A plan that was made from scratch with `effort`.
    pub fn new(Probe { situation, signature }: Probe, plan: Plan, effort: u64) -> Self {
        Self { situation, signature, plan, effort, patches: 0, is_correction: false }
    }

    fn spell(&self, head: &str, arguments: &[ObjectId]) -> String {
        let names = arguments.iter().map(|&it| self.situation.objects[it].name.as_str());
        format!("({})", std::iter::once(head).chain(names).join(" "))
    }
}

impl Content for Case {
    const KIND: Kind = Kind::Cases;
    const NOUN: &'static str = "case";
    /// A problem has seven cues, and each case that they bring is read and compared.
    const ATTENTION: usize = 3;
    const CAPACITY: usize = 128;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.cases
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.cases
    }

    fn describe(&self, domain: &Domain) -> String {
        let goals = self.situation.goals.iter();
        let goals =
            goals.map(|it| self.spell(&domain.predicates[it.predicate].name, &it.arguments));
        let steps = self.plan.iter();
        let steps = steps.map(|it| self.spell(&domain.actions[it.action].name, &it.arguments));
        format!(
            "{} problem with {} objects\n  goals: {}\n  plan: {}",
            if self.is_correction { "a person's plan for a" } else { "a solved" },
            self.situation.objects.len(),
            abridged(goals),
            abridged(steps),
        )
    }

    fn cues(&self) -> Vec<Cue> {
        self.signature.cues()
    }

    fn cues_in(domain: &Domain, problem: &Problem) -> Vec<Cue> {
        Probe::new(domain, problem, &Budget::default()).cues()
    }

    fn is_pinned(&self) -> bool {
        self.is_correction
    }

    /// A case that fails more often than not sinks. Success earns no more than a new case has, since
    /// a stream drifts: its latest cases are the nearest, and veterans would hide them.
    fn priority(&self, record: &Record) -> i64 {
        (2 * record.used - record.tried).min(0)
    }
}

fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let (count, first) = (items.len(), items.take(MOST_DESCRIBED).join(" "));
    match count {
        0 => "-".to_owned(),
        1..=MOST_DESCRIBED => first,
        _ => format!("{first} and {} more", count - MOST_DESCRIBED),
    }
}
