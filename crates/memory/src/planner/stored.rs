//! Skills and rules as the file holds them. These types are part of its format.

use std::collections::{BTreeMap, BTreeSet};

use pddl::Domain;
use planning::{Kind, Place, Rule, Skill, SkillStep};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::vocabulary::{StoredAction, StoredAtom, StoredTerm, Vocabulary};
use crate::store::Fault;
use crate::store::items::Row;

/// A kind of knowledge that can be kept in the file.
pub trait Storable: Clone + PartialEq {
    const KIND: Kind;
    /// The first part of an item's id.
    const NOUN: &'static str;
    /// What makes two items the same item. Its JSON is the item's unique key.
    type Key: Serialize + DeserializeOwned;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (Self::Key, Evidence);

    /// The item, unless it rests on something that this version of the domain lacks.
    fn from_stored(key: &Self::Key, evidence: &Evidence, vocabulary: &Vocabulary) -> Option<Self>;

    fn description(&self, domain: &Domain) -> String;

    fn from_row(row: &Row, vocabulary: &Vocabulary) -> Result<Option<Self>, Fault> {
        let (key, evidence) =
            (serde_json::from_str(&row.key)?, serde_json::from_str(&row.evidence)?);
        Ok(Self::from_stored(&key, &evidence, vocabulary))
    }
}

/// What further examples add to an item without making it another.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub examples: i64,
    search_work: i64,
    steps: Vec<StepEvidence>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct StepEvidence {
    /// A map, which JSON can hold only as a list of pairs.
    gaps: Vec<(StoredAtom, i64)>,
    routes: BTreeSet<StoredAtom>,
}

impl Evidence {
    /// Adds `other`, with its counters multiplied by `sign`: counters add, and sets unite.
    pub fn add(&mut self, other: Self, sign: i64) {
        let add = |total: &mut i64, count: i64| *total = total.saturating_add(sign * count);
        add(&mut self.examples, other.examples);
        add(&mut self.search_work, other.search_work);
        self.steps.resize_with(self.steps.len().max(other.steps.len()), StepEvidence::default);
        for (step, other) in self.steps.iter_mut().zip(other.steps) {
            let mut gaps: BTreeMap<StoredAtom, i64> = step.gaps.drain(..).collect();
            for (gap, count) in other.gaps {
                add(gaps.entry(gap).or_default(), count);
            }
            step.gaps.extend(gaps);
            step.routes.extend(other.routes);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredSkill {
    head: StoredAtom,
    steps: Vec<(StoredAction, Vec<StoredTerm>)>,
}

impl Storable for Skill {
    const KIND: Kind = Kind::Skills;
    const NOUN: &'static str = "skill";
    type Key = StoredSkill;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredSkill, Evidence) {
        let name = |atom| vocabulary.name_atom(atom);
        let steps = self.steps.iter().map(|step| {
            let gaps = step.gaps.iter().map(|(gap, &count)| (name(gap), count)).collect();
            let evidence = StepEvidence { gaps, routes: step.routes.iter().map(name).collect() };
            ((vocabulary.name_action(step.action), vocabulary.name_terms(&step.terms)), evidence)
        });
        let (steps, evidence) = steps.unzip();
        (
            StoredSkill { head: name(&self.head), steps },
            Evidence { examples: self.examples, search_work: self.search_work, steps: evidence },
        )
    }

    fn from_stored(
        key: &StoredSkill,
        evidence: &Evidence,
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        let resolve = |atom| vocabulary.resolve_atom(atom);
        let steps = key.steps.iter().enumerate().map(|(position, (action, terms))| {
            let action = vocabulary.resolve_action(action)?;
            let StepEvidence { gaps, routes } = evidence.steps.get(position)?;
            let gaps = gaps.iter().map(|(gap, count)| Some((resolve(gap)?, *count)));
            let fits = vocabulary.domain.actions[action].arity == terms.len();
            fits.then_some(SkillStep {
                action,
                terms: vocabulary.resolve_terms(terms)?,
                gaps: gaps.collect::<Option<_>>()?,
                routes: routes.iter().map(resolve).collect::<Option<_>>()?,
            })
        });
        Some(Self {
            head: vocabulary.resolve_atom(&key.head)?,
            steps: steps.collect::<Option<_>>()?,
            examples: evidence.examples,
            search_work: evidence.search_work,
        })
    }

    fn description(&self, domain: &Domain) -> String {
        self.describe(domain)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredRule {
    First { goal: StoredAtom, when: Option<StoredAtom> },
    Last { goal: StoredAtom, when: Option<StoredAtom> },
    Link { before: StoredAtom, after: StoredAtom, when: Option<StoredAtom> },
    Eager(StoredAction),
}

impl Storable for Rule {
    const KIND: Kind = Kind::Rules;
    const NOUN: &'static str = "rule";
    type Key = StoredRule;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredRule, Evidence) {
        let name = |atom| vocabulary.name_atom(atom);
        let key = match self {
            Self::Rank { goal, when, place } => {
                let (goal, when) = (name(goal), when.as_ref().map(name));
                match place {
                    Place::First => StoredRule::First { goal, when },
                    Place::Last => StoredRule::Last { goal, when },
                }
            }
            Self::Link { before, after, when } => StoredRule::Link {
                before: name(before),
                after: name(after),
                when: when.as_ref().map(name),
            },
            Self::Eager(action) => StoredRule::Eager(vocabulary.name_action(*action)),
        };
        (key, Evidence::default())
    }

    fn from_stored(key: &StoredRule, _: &Evidence, vocabulary: &Vocabulary) -> Option<Self> {
        let resolve = |atom| vocabulary.resolve_atom(atom);
        let resolve_any = |when: &Option<StoredAtom>| match when {
            Some(atom) => vocabulary.resolve_atom(atom).map(Some),
            None => Some(None),
        };
        let rank = |goal, when, place| {
            Some(Self::Rank { goal: resolve(goal)?, when: resolve_any(when)?, place })
        };
        match key {
            StoredRule::First { goal, when } => rank(goal, when, Place::First),
            StoredRule::Last { goal, when } => rank(goal, when, Place::Last),
            StoredRule::Link { before, after, when } => Some(Self::Link {
                before: resolve(before)?,
                after: resolve(after)?,
                when: resolve_any(when)?,
            }),
            StoredRule::Eager(action) => vocabulary.resolve_action(action).map(Self::Eager),
        }
    }

    fn description(&self, domain: &Domain) -> String {
        self.describe(domain)
    }
}
