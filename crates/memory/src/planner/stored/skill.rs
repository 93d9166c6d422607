//! A skill as the file holds it.

use std::collections::{BTreeMap, BTreeSet};

use planning::{Skill, SkillStep};
use serde::{Deserialize, Serialize};

use super::{Evidence, Storable};
use crate::planner::vocabulary::{StoredAction, StoredAtom, StoredTerm, Vocabulary};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SkillEvidence {
    examples: i64,
    search_work: i64,
    steps: Vec<StepEvidence>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct StepEvidence {
    /// A map, which JSON can hold only as a list of pairs.
    gaps: Vec<(StoredAtom, i64)>,
    routes: BTreeSet<StoredAtom>,
}

impl Evidence for SkillEvidence {
    fn absorb(&mut self, before: Option<Self>, after: Self) {
        self.add(after, 1);
        self.add(before.unwrap_or_default(), -1);
    }

    fn examples(&self) -> i64 {
        self.examples
    }
}

impl SkillEvidence {
    /// Adds `other`, with its counters multiplied by `sign`: counters add, and sets unite.
    fn add(&mut self, other: Self, sign: i64) {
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
    type Evidence = SkillEvidence;
    type Key = StoredSkill;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredSkill, SkillEvidence) {
        let name = |atom| vocabulary.name_atom(atom);
        let steps = self.steps.iter().map(|step| {
            let gaps = step.gaps.iter().map(|(gap, &count)| (name(gap), count)).collect();
            let evidence = StepEvidence { gaps, routes: step.routes.iter().map(name).collect() };
            ((vocabulary.name_action(step.action), vocabulary.name_terms(&step.terms)), evidence)
        });
        let (steps, evidence) = steps.unzip();
        (
            StoredSkill { head: name(&self.head), steps },
            SkillEvidence {
                examples: self.examples,
                search_work: self.search_work,
                steps: evidence,
            },
        )
    }

    fn from_stored(
        key: &StoredSkill,
        evidence: &SkillEvidence,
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
}
