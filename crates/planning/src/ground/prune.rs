//! Drops from a ground task what cannot happen, cannot change, or cannot matter to the goal.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

use super::instantiate::Draft;
use super::{Axiom, Change, ConditionId, ConditionalEffect, FactId, Lists, Literal, Meter};
use super::{OperatorId, Relaxation, Task, Unreachable};

/// The work of reading an operator or an axiom once.
const VISIT_WORK: usize = 3;

pub async fn prune(draft: Draft, meter: &Meter) -> Result<Task, Unreachable> {
    let Draft { mut task, goals } = draft;
    task.goal = goals.iter().flatten().flatten().copied().collect();
    task.goal.sort_unstable();
    task.goal.dedup();
    let possible = Part::possible(&task, meter).await;
    let is_lost = |goal: &Option<Vec<_>>| goal.as_ref().is_none_or(|it| !possible.has_all(it));
    let lost: Vec<usize> = (0..goals.len()).filter(|&index| is_lost(&goals[index])).collect();
    if !lost.is_empty() {
        return Err(Unreachable(lost));
    }
    let relevant = possible.relevant(&task, meter).await;
    Ok(restrict(&task, &possible, &relevant, meter).await)
}

/// Some of a task's literals and operators.
struct Part {
    literals: FixedBitSet,
    operators: FixedBitSet,
}

impl Part {
    fn empty(task: &Task) -> Self {
        Self {
            literals: FixedBitSet::with_capacity(2 * task.facts.len()),
            operators: FixedBitSet::with_capacity(task.costs.len()),
        }
    }

    fn has(&self, literal: Literal) -> bool {
        self.literals[literal.index()]
    }

    fn has_all(&self, literals: &[Literal]) -> bool {
        literals.iter().all(|&literal| self.has(literal))
    }

    /// All that may hold or apply in a reachable state.
    async fn possible(task: &Task, meter: &Meter) -> Self {
        let initial = task.pack(&task.initial);
        let relaxation = Relaxation::new(task, &task.goal, meter).await;
        let exploration = relaxation.explore(&initial, meter).await;
        let mut possible = Self::empty(task);
        for literal in (0..possible.literals.len()).map(Literal::from_index) {
            let is_reached = literal.holds(&initial) || exploration.reached[literal.index()];
            possible.literals.set(literal.index(), is_reached);
        }
        let fired = exploration.fired.iter().map(|&rule| rule as usize);
        possible.operators.extend(fired.filter(|&rule| rule < task.costs.len()));
        // The relaxation leaves out the effects that nothing needs.
        for operator in possible.operators.ones().map(OperatorId::new) {
            let effects = task.possible_effects(operator).map(Literal::index);
            possible.literals.extend(effects.filter(|&it| !relaxation.is_needed[it]));
            meter.charge(VISIT_WORK).await;
        }
        possible
    }

    /// What in this part can help to reach the goal.
    async fn relevant(&self, task: &Task, meter: &Meter) -> Self {
        let effects = |it| task.possible_effects(OperatorId::new(it)).map(Literal::index);
        let achievers = Lists::inverse(self.literals.len(), task.costs.len(), effects, meter).await;
        let head = |axiom: usize| [task.axioms[axiom].head.index()];
        let axioms = Lists::inverse(task.facts.len(), task.axioms.len(), head, meter).await;
        let either_way = |condition| task.condition(condition).iter().flat_map(|&it| [it, !it]);

        let (mut relevant, mut pending) = (Self::empty(task), Vec::new());
        // What never changes needs no achiever.
        let mut is_news =
            |it: &Literal| self.has(*it) && self.has(!*it) && !relevant.literals.put(it.index());
        pending.extend(task.goal.iter().copied().filter(&mut is_news));
        while let Some(literal) = pending.pop() {
            for &axiom in &axioms[literal.fact().index()] {
                pending.extend(either_way(task.axioms[axiom as usize].body).filter(&mut is_news));
                meter.charge(VISIT_WORK).await;
            }
            for operator in achievers[literal.index()].iter().map(|&it| OperatorId::from_raw(it)) {
                if self.operators[operator.index()] && !relevant.operators.put(operator.index()) {
                    let effects = task.conditional_effects(operator);
                    let guards = effects.iter().flat_map(|effect| either_way(effect.condition));
                    let needs = task.precondition(operator).iter().copied().chain(guards);
                    pending.extend(needs.filter(&mut is_news));
                    meter.charge(VISIT_WORK * (1 + effects.len())).await;
                }
            }
        }
        relevant
    }
}

/// The relevant part of `task`, numbered afresh.
async fn restrict(task: &Task, possible: &Part, relevant: &Part, meter: &Meter) -> Task {
    let mut kept = Task::default();
    let mut facts: IndexVec<FactId, Option<FactId>> = IndexVec::new();
    for (fact, meaning) in task.facts.iter_enumerated() {
        let literal = Literal::new(fact, true);
        facts.push((relevant.has(literal) || relevant.has(!literal)).then(|| {
            kept.is_derived.push(task.is_derived[fact]);
            kept.facts.push(meaning.clone())
        }));
        meter.charge(VISIT_WORK).await;
    }
    let rename = |it: &Literal| Some(Literal::new(facts[it.fact()]?, it.is_positive()));
    kept.initial = task.initial.iter().filter_map(|&fact| facts[fact]).collect();
    kept.goal = task.goal.iter().filter_map(rename).collect();

    let mut conditions = vec![None; task.conditions.len()];
    let mut keep_condition = |condition: ConditionId| {
        let literals = task.condition(condition);
        let store = || ConditionId::new(kept.conditions.push(literals.iter().filter_map(rename)));
        possible.has_all(literals).then(|| *conditions[condition.index()].get_or_insert_with(store))
    };
    for axiom in &task.axioms {
        if let Some(head) = facts[axiom.head]
            && let Some(body) = keep_condition(axiom.body)
        {
            kept.axioms.push(Axiom { stratum: axiom.stratum, head, body });
        }
        meter.charge(VISIT_WORK).await;
    }
    for operator in relevant.operators.ones().map(OperatorId::new) {
        let conditional = task.conditional_effects(operator);
        kept.conditional_effects.push(conditional.iter().filter_map(|effect| {
            let change = match effect.change {
                Change::Achieve(literal) => Change::Achieve(rename(&literal)?),
                cost @ Change::Cost(_) => cost,
            };
            Some(ConditionalEffect { condition: keep_condition(effect.condition)?, change })
        }));
        kept.preconditions.push(task.precondition(operator).iter().filter_map(rename));
        kept.effects.push(task.effects(operator).iter().filter_map(rename));
        kept.arguments.push(task.arguments[operator.index()].iter().copied());
        kept.actions.push(task.actions[operator]);
        kept.costs.push(task.costs[operator]);
        meter.charge(VISIT_WORK * (3 + conditional.len())).await;
    }
    kept
}
