//! Objects that can stand in for each other, such as like trucks, or stones that fit any goal.
//!
//! A repair often leaves such objects in each other's places. The old plan is then as good as ever,
//! if its states and steps are read by role and not by name.

use index_vec::IndexVec;
use itertools::{Itertools, chain};
use pddl::{Arguments, ObjectId, Step};
use rustc_hash::FxHashMap;

use super::Situation;
use crate::ground::{FactId, Task, true_facts};

/// Sorts a task's objects, and so its facts and steps, by role.
pub struct Roles {
    /// For each object, the first that has its role.
    objects: IndexVec<ObjectId, ObjectId>,
    /// The facts, with those that differ only in who takes which part side by side.
    facts: Vec<FactId>,
    /// For each fact, where its likes begin among those.
    places: IndexVec<FactId, usize>,
}

impl Roles {
    /// Objects of one type have the same role if the map and the goals say the same of them.
    pub fn new(situation: &Situation, task: &Task) -> Self {
        let mut mentions: IndexVec<ObjectId, _> =
            situation.objects.iter().map(|it| (it.sort, Vec::new())).collect();
        for fact in chain(&situation.map, &situation.goals) {
            for &object in &fact.arguments {
                let others = fact.arguments.iter().map(|&it| (it != object).then_some(it));
                mentions[object].1.push((fact.predicate, others.collect_vec()));
            }
        }
        mentions.iter_mut().for_each(|(_, facts)| facts.sort_unstable());
        let mut firsts = FxHashMap::default();
        let objects = mentions.iter_enumerated().map(|(id, it)| *firsts.entry(it).or_insert(id));
        let objects = objects.collect();

        let role = |fact: FactId| {
            let atom = task.facts[fact].as_ref().ok_or(fact);
            atom.map(|it| (it.predicate, blur(&objects, &it.arguments)))
        };
        let roles: IndexVec<FactId, _> = task.facts.indices().map(role).collect();
        let facts = task.facts.indices().sorted_by_key(|&it| &roles[it]).collect_vec();
        let places = roles.iter().map(|role| facts.partition_point(|&it| roles[it] < *role));
        Self { places: places.collect(), objects, facts }
    }

    /// What all steps have in common that differ from `step` only in who takes which part.
    pub fn step(&self, step: &Step) -> Step {
        Step { action: step.action, arguments: blur(&self.objects, &step.arguments) }
    }

    /// Likewise for a state: of each set of like facts, as many of the first as are true.
    pub fn state(&self, state: &[u64]) -> Vec<FactId> {
        let mut counts = vec![0u32; self.facts.len()];
        let next_like = |fact: FactId| {
            let place = self.places[fact];
            counts[place] += 1;
            self.facts[place + counts[place] as usize - 1]
        };
        true_facts(state).map(next_like).collect()
    }
}

fn blur(roles: &IndexVec<ObjectId, ObjectId>, objects: &[ObjectId]) -> Arguments {
    objects.iter().map(|&it| roles[it]).collect()
}
