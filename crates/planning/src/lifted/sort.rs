//! The objects that a variable ranges over.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use pddl::{Domain, ObjectId, Problem, TypeId, Types};
use rustc_hash::FxHashMap;

/// A set of objects that is cheap to test, to list and to share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sort(Arc<(Vec<ObjectId>, FixedBitSet)>);

impl Sort {
    /// The members, in the order given.
    #[inline]
    pub fn members(&self) -> &[ObjectId] {
        &self.0.0
    }

    /// Whether `object` is a member.
    #[inline]
    pub fn contains(&self, object: ObjectId) -> bool {
        self.0.1.contains(object.index())
    }

    /// Whether the two have a member in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        !self.0.1.is_disjoint(&other.0.1)
    }

    /// The members that `other` has too.
    pub fn intersection(&self, other: &Self) -> Self {
        if self.0.1.is_subset(&other.0.1) {
            return self.clone();
        }
        self.filter(|object| other.contains(object))
    }

    /// The members that pass `test`.
    pub fn filter(&self, mut test: impl FnMut(ObjectId) -> bool) -> Self {
        self.members().iter().copied().filter(|&object| test(object)).collect()
    }
}

impl FromIterator<ObjectId> for Sort {
    fn from_iter<I: IntoIterator<Item = ObjectId>>(objects: I) -> Self {
        let members: Vec<ObjectId> = objects.into_iter().collect();
        let bits = members.iter().map(|object| object.index()).collect();
        Self(Arc::new((members, bits)))
    }
}

/// The sort of each type of one problem, built when first asked for.
#[derive(Debug)]
pub struct Sorts<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    known: FxHashMap<Types, Sort>,
}

impl<'a> Sorts<'a> {
    /// No sort is built yet.
    pub fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        Self { domain, problem, known: FxHashMap::default() }
    }

    /// The objects of any of `types`.
    pub fn of(&mut self, types: &[TypeId]) -> Sort {
        let members = || {
            let objects = self.problem.objects.iter_enumerated();
            objects.filter(|(_, it)| self.domain.is_of_type(it, types)).map(|(id, _)| id).collect()
        };
        self.known.entry(types.into()).or_insert_with(members).clone()
    }
}
