//! Cases as the file holds them. An object is a number, and a predicate or an action is a name.
//!
//! A case outlasts an edit of its actions: its plan is checked, or repaired, whenever it is used.

use itertools::Itertools;
use pddl::{Arguments, Fact, ObjectId, Step};
use planning::Case;
use planning::cases::{Participant, Signature, Situation};
use serde::{Deserialize, Serialize};

use super::{Evidence, Storable};
use crate::planner::vocabulary::Vocabulary;

/// A problem has at most one ordinary case, and one correction.
#[derive(Serialize, Deserialize)]
pub struct Key {
    problem: u64,
    is_correction: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Each sort, with a run of objects that have it.
    objects: Vec<(u64, Vec<String>)>,
    map: Runs,
    state: Runs,
    goals: Runs,
    plan: Runs,
    /// The signature's map, shape, census and bands.
    hashes: (u64, u64, u64, [u64; 3]),
    effort: u64,
    patches: usize,
}

/// Facts or steps in order: each name, with the arguments of a run of them that have it.
type Runs = Vec<(String, Vec<Vec<u32>>)>;

impl Evidence for Body {
    /// The latest plan holds.
    fn absorb(&mut self, before: Option<Self>, after: Self) {
        if before.as_ref() != Some(&after) {
            *self = after;
        }
    }
}

impl Storable for Case {
    type Key = Key;
    type Evidence = Body;

    fn to_stored(&self, Vocabulary { domain, .. }: &Vocabulary) -> (Key, Body) {
        let Self { situation, signature, .. } = self;
        let numbers = |objects: &Arguments| objects.iter().map(|it| it.raw()).collect_vec();
        let facts = |facts: &[Fact]| {
            runs(
                facts
                    .iter()
                    .map(|it| (&domain.predicates[it.predicate].name, numbers(&it.arguments))),
            )
        };
        let steps = self.plan.iter();
        let body = Body {
            objects: runs(situation.objects.iter().map(|it| (&it.sort, it.name.clone()))),
            map: facts(&situation.map),
            state: facts(&situation.state),
            goals: facts(&situation.goals),
            plan: runs(steps.map(|it| (&domain.actions[it.action].name, numbers(&it.arguments)))),
            hashes: (signature.map, signature.shape, signature.census, signature.bands),
            effort: self.effort,
            patches: self.patches,
        };
        (Key { problem: signature.problem, is_correction: self.is_correction }, body)
    }

    fn from_stored(key: &Key, body: &Body, Vocabulary { domain, .. }: &Vocabulary) -> Option<Self> {
        let objects = body.objects.iter().flat_map(|(sort, names)| {
            names.iter().map(|name| Participant { name: name.clone(), sort: *sort })
        });
        let objects = objects.collect_vec();
        let facts = |runs| {
            let predicate = |name: &str, arity| {
                domain.predicates.position(|it| it.name == name && it.parameters.len() == arity)
            };
            let facts = resolve(runs, objects.len(), predicate)?.into_iter();
            Some(facts.map(|(predicate, arguments)| Fact { predicate, arguments }).collect())
        };
        let action =
            |name: &str, arity| domain.actions.position(|it| it.name == name && it.arity == arity);
        let steps = resolve(&body.plan, objects.len(), action)?.into_iter();
        let (map, state, goals) = (facts(&body.map)?, facts(&body.state)?, facts(&body.goals)?);
        let situation = Situation { objects: objects.into(), map, state, goals };
        let (map, shape, census, bands) = body.hashes;
        Some(Self {
            situation,
            signature: Signature { problem: key.problem, map, shape, census, bands },
            plan: steps.map(|(action, arguments)| Step { action, arguments }).collect(),
            effort: body.effort,
            patches: body.patches,
            is_correction: key.is_correction,
        })
    }
}

fn runs<'a, Head: Clone + PartialEq + 'a, T>(
    items: impl Iterator<Item = (&'a Head, T)>,
) -> Vec<(Head, Vec<T>)> {
    let runs = items.chunk_by(|(head, _)| *head);
    runs.into_iter().map(|(head, run)| (head.clone(), run.map(|(_, it)| it).collect())).collect()
}

/// Each item of `runs`, if `find` knows every name with its arity, and every object exists.
fn resolve<Id: Copy>(
    runs: &Runs,
    objects: usize,
    find: impl Fn(&str, usize) -> Option<Id>,
) -> Option<Vec<(Id, Arguments)>> {
    let object = |&number: &u32| ((number as usize) < objects).then(|| ObjectId::from_raw(number));
    let mut items = Vec::new();
    for (name, run) in runs {
        let id = find(name, run.iter().map(Vec::len).all_equal_value().ok()?)?;
        for numbers in run {
            items.push((id, numbers.iter().map(object).collect::<Option<_>>()?));
        }
    }
    Some(items)
}
