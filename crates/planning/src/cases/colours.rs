//! Colour refinement, which describes each object by its surroundings and not by its name.

use index_vec::IndexVec;
use pddl::{Domain, Fact, ObjectId};

use super::{Situation, hash};

/// One hash an object.
pub type Colours = IndexVec<ObjectId, u64>;

/// A fact, with a label for its predicate and for the part that it plays in the problem.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    label: u64,
    pub objects: &'a [ObjectId],
}

impl Edge<'_> {
    /// What the fact says about each of its objects.
    pub fn clues(self, colours: &Colours) -> impl Iterator<Item = (ObjectId, u64)> {
        let whole = self.hash(colours);
        (0..).zip(self.objects).map(move |(place, &object)| (object, hash::pair(whole, place)))
    }

    pub fn hash(self, colours: &Colours) -> u64 {
        hash::list(self.label, self.objects.iter().map(|&object| colours[object]))
    }
}

/// `facts` as edges. The same fact in another `part` is another edge.
pub fn edges<'a>(
    domain: &Domain,
    part: &str,
    facts: impl IntoIterator<Item = &'a Fact>,
) -> Vec<Edge<'a>> {
    let labels =
        domain.predicates.iter().map(|it| hash::pair(hash::text(part), hash::text(&it.name)));
    let labels: IndexVec<pddl::PredicateId, u64> = labels.collect();
    let edge = |fact: &'a Fact| Edge { label: labels[fact.predicate], objects: &fact.arguments };
    facts.into_iter().map(edge).collect()
}

/// The colours to start from.
pub fn sorts(situation: &Situation) -> Colours {
    situation.objects.iter().map(|object| object.sort).collect()
}

/// Colours that see one edge further.
pub fn refine(colours: &Colours, edges: &[Edge]) -> Colours {
    let mut refined = colours.clone();
    for (object, clue) in edges.iter().flat_map(|edge| edge.clues(colours)) {
        refined[object] = refined[object].wrapping_add(clue);
    }
    refined
}
