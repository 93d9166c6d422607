//! Computes a state's derived facts, one stratum after another.

use utility::Budget;

use crate::ground::{FactId, Lists, Literal, Meter, Task};

#[derive(Clone)]
pub(super) struct Axioms {
    /// The axioms of each stratum.
    strata: Lists<u32>,
    /// For each fact, the axioms of its own stratum that it could set off.
    consumers: Lists<u32>,
    /// The bits of the derived facts.
    derived: Vec<u64>,
}

impl Axioms {
    pub async fn new(task: &Task, meter: &Meter) -> Self {
        let mut stratum_of = vec![None; task.facts.len()];
        task.axioms.iter().for_each(|axiom| stratum_of[axiom.head.index()] = Some(axiom.stratum));
        let stratum_of = &stratum_of;
        let recursive = |axiom: usize| {
            let axiom = task.axioms[axiom];
            let facts = task.condition(axiom.body).iter().map(|literal| literal.fact().index());
            facts.filter(move |&fact| stratum_of[fact] == Some(axiom.stratum))
        };
        let stratum = |axiom: usize| [task.axioms[axiom].stratum as usize];
        let strata = stratum_of.iter().flatten().max().map_or(0, |&top| top as usize + 1);
        let derived: Vec<FactId> = task.facts.indices().filter(|&it| task.is_derived[it]).collect();
        Self {
            strata: Lists::inverse(strata, task.axioms.len(), stratum, meter).await,
            consumers: Lists::inverse(task.facts.len(), task.axioms.len(), recursive, meter).await,
            derived: task.pack(&derived),
        }
    }

    /// Replaces the derived facts of `state` with those that follow from the rest.
    pub fn derive(&self, task: &Task, state: &mut [u64], budget: &Budget) {
        if task.axioms.is_empty() {
            return;
        }
        state.iter_mut().zip(&self.derived).for_each(|(word, derived)| *word &= !derived);
        let mut pending = Vec::new();
        for stratum in self.strata.iter() {
            pending.push(stratum);
            while let Some(axioms) = pending.pop() {
                budget.spend(1 + axioms.len() as u64 / 2);
                for axiom in axioms.iter().map(|&axiom| task.axioms[axiom as usize]) {
                    let head = Literal::new(axiom.head, true);
                    if !head.holds(state) && Literal::all_hold(task.condition(axiom.body), state) {
                        head.achieve(state);
                        pending.push(&self.consumers[axiom.head.index()]);
                    }
                }
            }
        }
    }
}
