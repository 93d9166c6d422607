//! Finds the rules that fire on a move.

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use pddl::{ActionId, Arguments, Domain, Problem, Term};
use rustc_hash::FxHashMap;
use utility::{Budget, Record, Retrieval};

use super::mirror::Mirror;
use super::{SearchRule, Verdict};
use crate::ground::{OperatorId, Task};
use crate::lifted::{Literal, Query, Sorts};
use crate::search::StepPattern;

/// A match that takes more work than this counts as failed, so no rule is ever very dear.
const MATCH_FUEL: u64 = 2_000;

/// The work of making one rule ready for a task.
const RULE_WORK: u64 = 200;

struct Pattern {
    verdict: Verdict,
    head: StepPattern,
    query: Query,
    /// The parameters that can decide a match. Moves that agree on them share one.
    deciding: Vec<usize>,
}

/// Some rules, made ready for one task.
pub struct RuleMatcher {
    mirror: Mirror,
    patterns: Vec<Pattern>,
    /// For each action, the rules to match on its moves: its own, or all if retrieval is serial.
    retrieved: IndexVec<ActionId, Vec<usize>>,
    /// The matches made in the state shown.
    answers: FxHashMap<(usize, Arguments), bool>,
    /// Fuels the matches, whose results must not depend on how much the caller has left.
    tally: Budget,
    /// How often each rule was matched and fired, and at what cost.
    pub records: Vec<Record>,
}

impl RuleMatcher {
    pub fn new(
        rules: &[SearchRule],
        retrieval: Retrieval,
        (domain, problem, task): (&Domain, &Problem, &Task),
        budget: &Budget,
    ) -> Self {
        let mirror = Mirror::new(domain, problem, task, budget);
        let mut sorts = Sorts::new(domain, problem);
        let patterns =
            rules.iter().map(|it| pattern(it, domain, &mut sorts, &mirror)).collect_vec();
        budget.spend(RULE_WORK * rules.len() as u64);
        let retrieve = |action| {
            let is_due = |it: &Pattern| retrieval == Retrieval::Serial || it.head.action == action;
            patterns.iter().positions(is_due).collect()
        };
        Self {
            retrieved: domain.actions.indices().map(retrieve).collect(),
            mirror,
            patterns,
            answers: FxHashMap::default(),
            tally: Budget::default(),
            records: vec![Record::default(); rules.len()],
        }
    }

    /// Makes `state` the one that rules are matched on.
    pub fn show(&mut self, state: &[u64], budget: &Budget) {
        if self.mirror.show(state, budget) {
            self.answers.clear();
        }
    }

    /// The strongest verdict on a move. `fired` is told of each rule that fires.
    pub fn judge(
        &mut self,
        task: &Task,
        operator: OperatorId,
        budget: &Budget,
        mut fired: impl FnMut(usize),
    ) -> Option<Verdict> {
        let Self { mirror, patterns, retrieved, answers, tally, records } = self;
        let (action, arguments) = (task.action(operator), task.arguments(operator));
        let mut strongest = None;
        for &rule in &retrieved[action] {
            let Pattern { verdict, head, query, deciding } = &patterns[rule];
            let matches = || {
                let binding = query.bind(&head.terms, arguments)?;
                tally.within(MATCH_FUEL, || query.first(&mirror.state, &binding, tally))
            };
            let (fires, work) = tally.measure(|| {
                tally.spend(1);
                head.action == action && {
                    tally.spend(2);
                    let key = (rule, deciding.iter().map(|&at| arguments[at]).collect());
                    *answers.entry(key).or_insert_with(|| matches().is_some())
                }
            });
            budget.spend(work);
            records[rule].count_match(work);
            if fires {
                records[rule].used += 1;
                strongest = strongest.max(Some(*verdict));
                fired(rule);
            }
        }
        strongest
    }
}

fn pattern(rule: &SearchRule, domain: &Domain, sorts: &mut Sorts, mirror: &Mirror) -> Pattern {
    let mut ranges =
        index_vec![sorts.of(&[Domain::OBJECT]); StepPattern::variable_count(&rule.steps)];
    for StepPattern { action, terms } in &rule.steps {
        for (term, parameter) in terms.iter().zip(&domain.actions[*action].variables) {
            if let Term::Variable(variable) = *term {
                ranges[variable] = sorts.of(&parameter.types).intersection(&ranges[variable]);
            }
        }
    }
    let atoms = rule.conditions.iter().cloned().chain([mirror.open(&rule.goal)]);
    let query = Query { sorts: ranges, literals: atoms.map(Literal::Present).collect() };
    let head = rule.steps[0].clone();
    let parameters = head.terms.iter().zip(&domain.actions[head.action].variables);
    let deciding = parameters.positions(|(term, parameter)| {
        let Term::Variable(variable) = *term else { return true };
        query.literals.iter().any(|literal| literal.terms().contains(term))
            || head.terms.iter().filter(|&other| other == term).count() > 1
            || query.sorts[variable] != sorts.of(&parameter.types)
    });
    Pattern { verdict: rule.verdict, deciding: deciding.collect(), head, query }
}
