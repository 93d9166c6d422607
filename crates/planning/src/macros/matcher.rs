//! Matches PDDL macros on a state, step by step, so that their instances are never listed.
//!
//! A lifted macro has far too many instances to offer them all. As in Botea's Macro-FF, the
//! relaxed plan chooses: the macro starts with a preferred move, and goes on with steps of the
//! relaxed plan wherever it can.

use std::cmp::Reverse;

use itertools::Itertools;
use pddl::{ActionId, ObjectId, Problem, Term};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use utility::{Budget, Record};

use super::{Decision, Macro, Macros};
use crate::ground::{Lists, Literal, Meter, OperatorId, Task};
use crate::lifted::{Binding, UNBOUND};
use crate::search::{GroundSpace, StepPattern};

/// The most macros that one state offers. More would only raise the branching factor.
const MOST_OFFERS: usize = 4;

/// The most steps that one match may try, beyond the macro's own length.
const MOST_DETOURS: usize = 8;

/// Some macros, made ready for one task.
pub struct MacroMatcher {
    /// Each macro's steps, and the objects that it is tied to. No steps if one of those is missing.
    patterns: Vec<(Vec<StepPattern>, Binding)>,
    operators: OperatorIndex,
    /// What matching each macro has cost.
    pub records: Vec<Record>,
}

impl MacroMatcher {
    pub async fn new(macros: &[Macro], problem: &Problem, task: &Task, meter: &Meter) -> Self {
        let objects = problem.objects.iter_enumerated().map(|(id, it)| (it.name.as_str(), id));
        let objects: FxHashMap<_, _> = objects.collect();
        let pattern = |Macro { steps, ground, .. }: &Macro| {
            let binding = match ground {
                Some((_, names)) => names.iter().map(|it| objects.get(&**it).copied()).collect(),
                None => Some(smallvec![UNBOUND; StepPattern::variable_count(steps)]),
            };
            binding.map(|binding| (steps.clone(), binding)).unwrap_or_default()
        };
        let later_steps = macros.iter().flat_map(|it| it.steps.iter().skip(1));
        Self {
            patterns: macros.iter().map(pattern).collect(),
            operators: OperatorIndex::new(later_steps, objects.len(), task, meter).await,
            records: vec![Record::default(); macros.len()],
        }
    }
}

impl<S: GroundSpace<Move = OperatorId>> Macros<S> for MacroMatcher {
    fn retrieve(&mut self, decision: Decision<S>, mut offer: impl FnMut(usize, &[OperatorId])) {
        if self.patterns.is_empty() {
            return;
        }
        let Decision { space, state, moves, advice, budget } = decision;
        let is_advised = |operator: &OperatorId| advice.binary_search(operator).is_ok();
        let (task, state) = (space.base().task(), space.base().bits(*state));
        let preferred = moves.iter().copied().filter(is_advised).collect_vec();
        budget.spend(moves.len() as u64);
        let mut found = Vec::new();
        for (number, (steps, binding)) in self.patterns.iter().enumerate() {
            let Some(first) = steps.first() else { continue };
            let starts = if binding.contains(&UNBOUND) { &preferred } else { moves };
            let ((), work) = budget.measure(|| {
                budget.spend(1 + starts.len() as u64 / 4);
                for &start in starts.iter().filter(|&&it| task.action(it) == first.action) {
                    let (operators, tries) = (&self.operators, steps.len() + MOST_DETOURS);
                    let mut walk = Walk { space, operators, advice, budget, tries, run: vec![] };
                    if walk.take(start, steps, state, binding) {
                        found.push((number, walk.run));
                    }
                }
            });
            self.records[number].count_match(work);
        }
        found
            .sort_by_cached_key(|(_, run)| Reverse(run.iter().filter(|it| is_advised(it)).count()));
        found.iter().take(MOST_OFFERS).for_each(|(number, run)| offer(*number, run));
    }

    fn reads_ahead(&self) -> bool {
        !self.patterns.is_empty()
    }
}

/// A depth-first search for one instance of a macro.
struct Walk<'a, S> {
    space: &'a S,
    operators: &'a OperatorIndex,
    advice: &'a [OperatorId],
    budget: &'a Budget,
    tries: usize,
    run: Vec<OperatorId>,
}

impl<S: GroundSpace> Walk<'_, S> {
    /// Takes `operator`, which applies, as the first of `steps`, and says whether the rest follow.
    fn take(
        &mut self,
        operator: OperatorId,
        steps: &[StepPattern],
        state: &[u64],
        binding: &Binding,
    ) -> bool {
        let (base, budget) = (self.space.base(), self.budget);
        budget.spend(2);
        let Some(binding) = bind(&steps[0].terms, base.task().arguments(operator), binding) else {
            return false;
        };
        if self.tries == 0 || !self.space.admits(state, operator, budget) {
            return false;
        }
        self.tries -= 1;
        self.run.push(operator);
        let Some(step) = steps.get(1) else { return true };
        let mut next = Vec::new();
        base.progress(state, operator, &mut next, budget);
        let candidates = self.operators.candidates(step, &binding);
        budget.spend(5 + candidates.len() as u64 / 2);
        let mut applicable = (candidates.iter().map(|&it| OperatorId::from_raw(it)))
            .filter(|&it| Literal::all_hold(base.task().precondition(it), &next))
            .collect_vec();
        applicable.sort_by_key(|it| self.advice.binary_search(it).is_err());
        let is_complete = applicable.iter().any(|&it| self.take(it, &steps[1..], &next, &binding));
        if !is_complete {
            self.run.pop();
        }
        is_complete
    }
}

/// `binding`, extended so that `terms` stand for `objects` and no two variables for one object.
fn bind(terms: &[Term], objects: &[ObjectId], binding: &Binding) -> Option<Binding> {
    let mut binding = binding.clone();
    for (&term, &object) in terms.iter().zip(objects) {
        match term {
            Term::Variable(variable) if !binding.contains(&object) => {
                (std::mem::replace(&mut binding[variable.index()], object) == UNBOUND)
                    .then_some(())?;
            }
            _ => (term.object(&binding) == object).then_some(())?,
        }
    }
    Some(binding)
}

/// The operators of some actions, by action and by each argument.
struct OperatorIndex {
    keys: Keys,
    lists: Lists<u32>,
}

/// An action has a list of all its operators, then one for each parameter and object.
struct Keys {
    first: FxHashMap<ActionId, usize>,
    objects: usize,
}

impl Keys {
    fn of(
        &self,
        action: ActionId,
        arguments: impl Iterator<Item = ObjectId> + Clone,
    ) -> impl Iterator<Item = usize> {
        self.first.get(&action).into_iter().flat_map(move |&first| {
            let bound = arguments.clone().enumerate().filter(|&(_, object)| object != UNBOUND);
            let keys = bound.map(move |(at, it)| first + 1 + at * self.objects + it.index());
            keys.chain([first])
        })
    }
}

impl OperatorIndex {
    async fn new(
        steps: impl Iterator<Item = &StepPattern>,
        objects: usize,
        task: &Task,
        meter: &Meter,
    ) -> Self {
        let (mut keys, mut count) = (Keys { first: FxHashMap::default(), objects }, 0);
        for step in steps.unique_by(|step| step.action) {
            keys.first.insert(step.action, count);
            count += 1 + step.terms.len() * objects;
        }
        let keys_of = |operator: usize| {
            keys.of(task.action(operator.into()), task.arguments(operator.into()).iter().copied())
        };
        let operators = if count == 0 { 0 } else { task.costs.len() };
        Self { lists: Lists::inverse(count, operators, keys_of, meter).await, keys }
    }

    /// The shortest list that has every operator that fits `step`.
    fn candidates(&self, step: &StepPattern, binding: &[ObjectId]) -> &[u32] {
        let keys = self.keys.of(step.action, step.terms.iter().map(|term| term.object(binding)));
        keys.map(|key| &self.lists[key]).min_by_key(|list| list.len()).unwrap_or_default()
    }
}
