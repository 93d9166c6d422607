//! A task's space under control rules.

use std::cell::RefCell;

use itertools::Itertools;
use pddl::{Domain, Problem};
use utility::{Budget, Record, Retrieval};

use super::matcher::RuleMatcher;
use super::{SearchRule, Verdict};
use crate::ground::OperatorId;
use crate::search::{GroundSpace, Space, StateId, TaskSpace};

/// A [`TaskSpace`] whose moves are selected, rejected and preferred by rules.
pub struct WithRules {
    space: TaskSpace,
    /// Absent without rules. A leap consults it through a shared reference.
    matcher: Option<RefCell<RuleMatcher>>,
    can_select: bool,
}

impl WithRules {
    /// Puts `space`, which is that of `problem`, under `rules`. `retrieval` changes what matching
    /// them costs, and nothing else.
    pub fn new(
        space: TaskSpace,
        (domain, problem): (&Domain, &Problem),
        rules: &[SearchRule],
        retrieval: Retrieval,
        budget: &Budget,
    ) -> Self {
        let matcher =
            || RuleMatcher::new(rules, retrieval, (domain, problem, space.task()), budget);
        let can_select = rules.iter().any(|rule| rule.verdict == Verdict::Select);
        Self { matcher: (!rules.is_empty()).then(matcher).map(RefCell::new), space, can_select }
    }

    /// How often each rule has been matched and has fired, and what matching it has cost.
    pub fn records(&self) -> Vec<Record> {
        self.matcher.as_ref().map(|it| it.borrow().records.clone()).unwrap_or_default()
    }

    /// The verdict on each of `moves` in `state`.
    fn judge(
        &self,
        state: &[u64],
        moves: &[OperatorId],
        budget: &Budget,
    ) -> impl Iterator<Item = (OperatorId, Option<Verdict>)> {
        let mut matcher = self.matcher.as_ref().map(RefCell::borrow_mut);
        matcher.iter_mut().for_each(|matcher| matcher.show(state, budget));
        moves.iter().map(move |&operator| {
            let judge = |it: &mut RuleMatcher| it.judge(self.space.task(), operator, budget, drop);
            (operator, matcher.as_deref_mut().and_then(judge))
        })
    }
}

impl Space for WithRules {
    type State = StateId;
    type Move = OperatorId;

    fn is_goal(&self, state: &StateId) -> bool {
        self.space.is_goal(state)
    }

    fn moves(&mut self, state: &StateId, moves: &mut Vec<OperatorId>, budget: &Budget) {
        self.space.moves(state, moves, budget);
    }

    fn reconsider(
        &mut self,
        &state: &StateId,
        moves: &mut Vec<OperatorId>,
        advice: &mut Vec<OperatorId>,
        budget: &Budget,
    ) {
        let judged = self.judge(self.space.bits(state), moves, budget).collect_vec();
        let with = |verdict| judged.iter().filter(move |it| it.1 == verdict).map(|it| it.0);
        *moves = with(Some(Verdict::Select)).collect();
        let has_selected = !moves.is_empty();
        moves.extend(with(Some(Verdict::Prefer)).filter(|_| !has_selected));
        advice.extend(&*moves);
        moves.extend(with(None).filter(|_| !has_selected));
    }

    fn apply(&mut self, state: &StateId, operator: OperatorId, budget: &Budget) -> StateId {
        self.space.apply(state, operator, budget)
    }

    fn cost(&self, state: &StateId, operator: OperatorId) -> f64 {
        self.space.cost(state, operator)
    }
}

impl GroundSpace for WithRules {
    fn base(&self) -> &TaskSpace {
        &self.space
    }

    fn admits(&self, state: &[u64], operator: OperatorId, budget: &Budget) -> bool {
        self.judge(state, &[operator], budget).all(|(_, it)| it != Some(Verdict::Reject))
    }

    fn insists_on(&self, state: &[u64], budget: &Budget) -> Option<OperatorId> {
        self.can_select.then_some(())?;
        let mut moves = Vec::new();
        self.space.applicable(state, &mut moves, budget);
        let selected = self.judge(state, &moves, budget).find(|it| it.1 == Some(Verdict::Select));
        selected.map(|(operator, _)| operator)
    }
}
