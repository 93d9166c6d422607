//! A state of the ground task, shown as a lifted [`State`] so that rules can be matched on it.

use index_vec::IndexVec;
use pddl::{Atom, Domain, PredicateId, Problem};
use utility::Budget;

use crate::ground::{FactId, Literal, Task, true_facts};
use crate::lifted::{AtomId, Mark, State};

/// The work of entering a fact, or of changing it.
const FACT_WORK: u64 = 4;

/// The state logs its changes. Once there are this many, they are undone to free the log.
const LONGEST_LOG: usize = 1 << 16;

/// Each predicate has a twin, which holds of its open goals. A fact that grounding dropped stays
/// as it was at first.
pub struct Mirror {
    pub state: State,
    predicates: usize,
    /// Each fact's atom, and its twin if it is a goal.
    atoms: IndexVec<FactId, Option<(AtomId, Option<AtomId>)>>,
    shown: Vec<u64>,
    /// Where none of the facts is true.
    blank: Mark,
}

impl Mirror {
    /// Shows the state in which none of the task's facts is true.
    pub fn new(domain: &Domain, problem: &Problem, task: &Task, budget: &Budget) -> Self {
        let arities = domain.predicates.iter().map(|it| it.parameters.len());
        let (mut state, predicates) =
            (State::new(arities.clone().chain(arities.clone())), arities.len());
        let mut enter = |predicate, arguments: &[_], value| {
            budget.spend(FACT_WORK);
            let atom = state.intern(predicate, arguments);
            state.set(atom, value);
            atom
        };
        for fact in &problem.init {
            enter(fact.predicate, &fact.arguments, true);
        }
        let atoms = task.facts.iter_enumerated().map(|(id, fact)| {
            let fact = fact.as_ref()?;
            let is_goal = task.goal.binary_search(&Literal::new(id, true)).is_ok();
            let twin = is_goal.then(|| enter(fact.predicate + predicates, &fact.arguments, true));
            Some((enter(fact.predicate, &fact.arguments, false), twin))
        });
        Self {
            atoms: atoms.collect(),
            blank: state.mark(),
            state,
            predicates,
            shown: task.pack(&[]),
        }
    }

    /// The atom that holds while `goal` is open.
    pub fn open(&self, goal: &Atom) -> Atom {
        let predicate: PredicateId = goal.predicate + self.predicates;
        Atom { predicate, terms: goal.terms.clone() }
    }

    /// The fact's atom in the lifted state, unless grounding made the fact up.
    pub fn atom(&self, fact: FactId) -> Option<AtomId> {
        self.atoms[fact].map(|(atom, _)| atom)
    }

    /// Shows `bits`, at the price of the facts that differ. Says whether any did.
    pub fn show(&mut self, bits: &[u64], budget: &Budget) -> bool {
        budget.spend(1 + bits.len() as u64 / 16);
        if self.shown == bits {
            return false;
        }
        if self.state.changes_since(self.blank).len() > LONGEST_LOG {
            self.state.undo(self.blank);
            self.shown.fill(0);
        }
        self.shown.iter_mut().zip(bits).for_each(|(shown, word)| *shown ^= word);
        for fact in true_facts(&self.shown) {
            let Some((atom, twin)) = self.atoms[fact] else { continue };
            let value = Literal::new(fact, true).holds(bits);
            self.state.set(atom, value);
            twin.map(|twin| self.state.set(twin, !value));
            budget.spend(FACT_WORK);
        }
        self.shown.copy_from_slice(bits);
        true
    }
}
