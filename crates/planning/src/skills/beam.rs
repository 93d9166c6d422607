//! The best bindings of a method's first few steps.

use pddl::{ObjectId, VariableId};

use crate::lifted::{Binding, UNBOUND, VariableSet};
use crate::task::Weight;

/// Matching stops once this many bindings are sure to be as good as any to come,
const ENOUGH_UNBEATEN: usize = 2;

/// or once so many in a row were no better than the best. That bounds the work on one goal.
const PATIENCE: usize = 256;

/// One way to apply a method.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub estimate: Weight,
    pub binding: Binding,
}

/// Candidates in order, no two alike in the variables cared about.
pub struct Beam {
    pub best: Vec<Candidate>,
    pub cares: VariableSet,
    /// With none, it takes all that there are.
    width: Option<usize>,
    /// How many offers there have been since the best one.
    stale: usize,
}

impl Beam {
    pub fn new(width: Option<usize>, cares: VariableSet) -> Self {
        Self { best: Vec::new(), cares, width, stale: 0 }
    }

    /// Whether to do without the offers to come, whose estimates are at least `least`.
    pub fn is_settled_before(&self, least: Weight) -> bool {
        let is_unbeaten = self.best.get(ENOUGH_UNBEATEN - 1).is_some_and(|it| it.estimate <= least);
        self.width.is_some() && (is_unbeaten || self.stale > PATIENCE && !self.best.is_empty())
    }

    /// Offers a binding, which without an estimate is infeasible.
    pub fn offer(&mut self, estimate: Option<Weight>, binding: &[ObjectId]) {
        self.stale += 1;
        let Some(estimate) = estimate else { return };
        let width = self.width.unwrap_or(usize::MAX);
        let place = self.best.partition_point(|it| it.estimate <= estimate);
        let mut equals = self.best[..place].iter().rev().take_while(|it| it.estimate == estimate);
        let is_same =
            |it: &Candidate| project(&it.binding, self.cares).eq(project(binding, self.cares));
        if place < width && !equals.any(is_same) {
            self.best.insert(place, Candidate { estimate, binding: binding.into() });
            self.best.truncate(width);
            self.stale = if place == 0 { 0 } else { self.stale };
        }
    }
}

/// `binding` with only the variables in `kept` bound.
pub fn project(binding: &[ObjectId], kept: VariableSet) -> impl Iterator<Item = ObjectId> {
    let is_kept = move |variable| kept.meets(VariableId::new(variable).into());
    binding
        .iter()
        .enumerate()
        .map(move |(variable, &it)| if is_kept(variable) { it } else { UNBOUND })
}
