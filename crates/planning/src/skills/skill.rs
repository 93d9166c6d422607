//! A few lifted steps that achieve one atom, with gaps.

use std::collections::{BTreeMap, BTreeSet};

use pddl::{ActionId, Atom, Domain, Term};
use utility::Record;

use crate::lifted::variables;
use crate::{Content, Item, Kind, Knowledge};

/// A generalised explanation of how one atom was achieved.
///
/// Variables are numbered in order of first appearance, so that equal explanations give equal
/// heads and steps. Objects in it are the domain's constants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill {
    /// What the last step achieves.
    pub head: Atom,
    /// The steps, in order.
    pub steps: Vec<SkillStep>,
    /// How many examples it explains.
    pub examples: i64,
    /// The work that search spent on finding those examples: what using the skill saves.
    pub search_work: i64,
}

/// One action of a [`Skill`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillStep {
    /// The action.
    pub action: ActionId,
    /// One term a parameter.
    pub terms: Vec<Term>,
    /// The preconditions that some example achieved by steps that the skill leaves out.
    /// Each counts the examples in which it was the last of several to be achieved.
    pub gaps: BTreeMap<Atom, i64>,
    /// The preconditions that are reached by a route.
    pub routes: BTreeSet<Atom>,
}

impl SkillStep {
    /// The route conditions. In a tiny problem anything can look single-valued, so what was ever
    /// a gap is not among them.
    pub(crate) fn true_routes(&self) -> impl Iterator<Item = &Atom> {
        self.routes.iter().filter(|route| !self.gaps.contains_key(route))
    }
}

impl Skill {
    /// Whether both have the same head and steps, whatever their evidence.
    pub fn is_same(&self, other: &Self) -> bool {
        let same = |(a, b): (&SkillStep, &SkillStep)| a.action == b.action && a.terms == b.terms;
        self.head == other.head
            && self.steps.len() == other.steps.len()
            && self.steps.iter().zip(&other.steps).all(same)
    }

    /// Adds the evidence of the same skill, learned from other examples.
    pub fn merge(&mut self, other: Self) {
        self.examples += other.examples;
        self.search_work += other.search_work;
        for (step, other) in self.steps.iter_mut().zip(other.steps) {
            for (gap, lateness) in other.gaps {
                *step.gaps.entry(gap).or_default() += lateness;
            }
            step.routes.extend(other.routes);
        }
    }

    /// The search that one use spares, judging by the examples.
    pub fn saving(&self) -> i64 {
        self.search_work / self.examples.max(1)
    }

    /// How many variables it has.
    pub(crate) fn variable_count(&self) -> usize {
        let all = self.steps.iter().flat_map(|step| variables(&step.terms));
        all.map(|variable| variable.index() + 1).max().unwrap_or(0)
    }
}

impl Content for Skill {
    const KIND: Kind = Kind::Skills;
    const NOUN: &'static str = "skill";
    const ATTENTION: usize = 128;
    const CAPACITY: usize = 1024;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.skills
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.skills
    }

    fn describe(&self, domain: &Domain) -> String {
        self.text(domain)
    }

    fn is_attested(&self) -> bool {
        self.examples > 1
    }

    /// A skill that no problem has needed yet may still rest on many examples.
    fn priority(&self, record: &Record) -> i64 {
        record.used + self.examples
    }
}
