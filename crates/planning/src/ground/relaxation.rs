//! The delete relaxation of a ground task, as rules over propositions.
//!
//! Each literal is a proposition, so a deletion *achieves* a negative condition, and whatever
//! holds in some reachable state can be derived. To keep that true with axioms, a condition that
//! a derived fact be false is left out.

use fixedbitset::FixedBitSet;

use super::{Lists, Literal, Meter, Task, true_facts};

/// The work of writing one rule, or of firing it once in [`Relaxation::explore`].
const RULE_WORK: usize = 4;

/// The first rules are the operators, and the first propositions are the literals, in order.
/// An operator with conditional effects yields a further proposition, which their rules need.
#[derive(Default)]
pub(crate) struct Relaxation {
    pub conditions: Lists<u32>,
    /// Only propositions that some rule or goal needs.
    pub results: Lists<u32>,
    /// For each proposition, the rules that need it.
    pub consumers: Lists<u32>,
    /// The rules that need nothing.
    pub unconditional: Vec<u32>,
    /// The literals that some rule or goal needs.
    pub is_needed: FixedBitSet,
    /// The negative ones among them.
    negatives: Vec<Literal>,
}

/// What can be derived from a state.
pub(crate) struct Exploration {
    pub reached: FixedBitSet,
    /// The rules that fire, each after some rule for each of its conditions.
    pub fired: Vec<u32>,
}

impl Relaxation {
    /// The propositions that stand for a conjunction.
    pub fn propositions(task: &Task, literals: &[Literal]) -> impl Iterator<Item = u32> {
        let kept = literals.iter().filter(|it| it.is_positive() || !task.is_derived[it.fact()]);
        kept.map(|literal| literal.index() as u32)
    }

    pub async fn new(task: &Task, goal: &[Literal], meter: &Meter) -> Self {
        let literals = 2 * task.facts.len();
        let mut is_needed = FixedBitSet::with_capacity(literals);
        for condition in task.preconditions.iter().chain(task.conditions.iter()).chain([goal]) {
            Self::propositions(task, condition).for_each(|it| is_needed.insert(it as usize));
            meter.charge(1).await;
        }
        let needed =
            |literal: Literal| is_needed[literal.index()].then_some(literal.index() as u32);

        let mut rules = Self::default();
        let mut conditional = Vec::new();
        for operator in task.operators() {
            let applied = (!task.conditional_effects(operator).is_empty()).then(|| {
                conditional.push(operator);
                (literals + conditional.len() - 1) as u32
            });
            let effects = task.effects(operator).iter().copied().filter_map(needed);
            rules.push(
                Self::propositions(task, task.precondition(operator)),
                effects.chain(applied),
            );
            meter.charge(RULE_WORK).await;
        }
        for (applied, &operator) in (literals as u32..).zip(&conditional) {
            let effects = task.conditional_effects(operator);
            for group in effects.chunk_by(|a, b| a.condition == b.condition) {
                let results = || group.iter().filter_map(|it| it.literal().and_then(needed));
                if results().next().is_some() {
                    let condition = Self::propositions(task, task.condition(group[0].condition));
                    rules.push(condition.chain([applied]), results());
                }
                meter.charge(RULE_WORK).await;
            }
        }
        for axiom in &task.axioms {
            let body = Self::propositions(task, task.condition(axiom.body));
            rules.push(body, [Literal::new(axiom.head, true).index() as u32]);
            meter.charge(RULE_WORK).await;
        }

        let (propositions, count) = (literals + conditional.len(), rules.conditions.len());
        let conditions = |rule: usize| rules.conditions[rule].iter().map(|&it| it as usize);
        rules.consumers = Lists::inverse(propositions, count, conditions, meter).await;
        let needed = is_needed.ones().map(Literal::from_index);
        rules.negatives = needed.filter(|literal| !literal.is_positive()).collect();
        Self { is_needed, ..rules }
    }

    fn push(
        &mut self,
        conditions: impl Iterator<Item = u32>,
        results: impl IntoIterator<Item = u32>,
    ) {
        let rule = self.conditions.push(conditions);
        self.results.push(results);
        if self.conditions[rule].is_empty() {
            self.unconditional.push(rule as u32);
        }
    }

    pub fn proposition_count(&self) -> usize {
        self.consumers.len()
    }

    /// The propositions that hold in `state`.
    pub fn given(&self, state: &[u64]) -> impl Iterator<Item = u32> {
        let positives = true_facts(state).map(|fact| Literal::new(fact, true));
        let negatives = self.negatives.iter().copied().filter(|literal| literal.holds(state));
        positives.chain(negatives).map(|literal| literal.index() as u32)
    }

    /// Derives all that follows from `state`, breadth first.
    pub async fn explore(&self, state: &[u64], meter: &Meter) -> Exploration {
        let mut missing: Vec<u32> = self.conditions.iter().map(|it| it.len() as u32).collect();
        let mut reached = FixedBitSet::with_capacity(self.proposition_count());
        let mut fired = self.unconditional.clone();
        let mut reach = |proposition: u32, fired: &mut Vec<u32>| {
            if !reached.put(proposition as usize) {
                for &rule in &self.consumers[proposition as usize] {
                    missing[rule as usize] -= 1;
                    fired.extend((missing[rule as usize] == 0).then_some(rule));
                }
            }
        };
        self.given(state).for_each(|proposition| reach(proposition, &mut fired));
        let mut next = 0;
        while let Some(&rule) = fired.get(next) {
            self.results[rule as usize].iter().for_each(|&result| reach(result, &mut fired));
            next += 1;
            meter.charge(RULE_WORK).await;
        }
        Exploration { reached, fired }
    }
}
