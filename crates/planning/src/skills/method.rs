//! A skill made ready for one task, and the beam search that chooses its objects.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use pddl::{ActionId, Atom, ObjectId, Term, VariableId};

use super::Skill;
use super::beam::{Beam, Candidate, project};
use crate::lifted::{
    Binding, Literal, Query, Sort, UNBOUND, VariableSet, instantiate, moved_argument, substitute,
};
use crate::routes::{Direction, Routes, Scene};
use crate::task::{Task, Weight};

/// An unmet gap is reckoned at this many steps.
const GAP_STEPS: Weight = 2;

/// Partial bindings kept from one step to the next.
const BEAM_WIDTH: usize = 8;

/// A skill whose conditions are a query in one task.
#[derive(Debug)]
pub struct Method {
    /// The skill's index in the knowledge.
    pub skill: usize,
    pub head: Atom,
    pub steps: Vec<MethodStep>,
    /// The least that it can weigh.
    pub least_weight: Weight,
    /// How many atoms its steps delete. Among equals, the method that disturbs least goes first.
    pub disturbance: usize,
    /// If it only moves its own head by one argument: that argument.
    pub hop: Option<usize>,
    /// The hard conditions.
    query: Query,
}

/// One step of a [`Method`].
#[derive(Debug)]
pub struct MethodStep {
    pub action: ActionId,
    pub terms: Vec<Term>,
    /// The soft conditions in the order to achieve them: gaps, then routes.
    pub soft: Vec<Atom>,
    /// How many of them are gaps.
    pub gap_count: usize,
    /// The variables of the soft conditions, which are the ones worth choosing well.
    cares: VariableSet,
}

impl Method {
    /// `None` if the skill can never apply in this task.
    pub fn new(
        task: &Task,
        index: usize,
        skill: &Skill,
        is_achievable: impl Fn(&Atom) -> bool,
    ) -> Option<Self> {
        let conditions = skill.conditions(&task.theory, is_achievable)?;
        let mut sorts: Vec<Option<Sort>> = vec![None; skill.variable_count()];
        let (mut steps, mut least_weight, mut deletes) = (Vec::new(), 0, Vec::new());
        for (step, mut soft) in skill.steps.iter().zip(conditions.gaps) {
            let (schema, query) = task.action(step.action)?;
            for (term, sort) in step.terms.iter().zip(&query.sorts) {
                match *term {
                    Term::Object(constant) => sort.contains(constant).then_some(())?,
                    Term::Variable(variable) => {
                        let known = &mut sorts[variable.index()];
                        *known =
                            Some(known.as_ref().map_or(sort.clone(), |it| it.intersection(sort)));
                    }
                }
            }
            let gap_count = soft.len();
            soft.extend(step.true_routes().cloned());
            let cares =
                soft.iter().fold(VariableSet::NONE, |set, it| set | VariableSet::of(&it.terms));
            steps.push(MethodStep {
                action: step.action,
                terms: step.terms.clone(),
                soft,
                gap_count,
                cares,
            });
            least_weight += task.least_weight(schema);
            deletes.extend(schema.deletes.iter().map(|it| substitute(it, &step.terms)));
        }
        let is_in_sorts = |literal: &Literal| {
            matches!(literal, Literal::Present(it) if it.terms.len() == 1)
                && !task.theory.is_fluent(literal)
        };
        let is_variable = |literal: &Literal| matches!(literal.terms(), [Term::Variable(_)]);
        let hop = deletes
            .iter()
            .filter(|it| conditions.hard.contains(&Literal::Present((*it).clone())))
            .find_map(|it| moved_argument(it, &skill.head));
        let literals = conditions
            .hard
            .into_iter()
            .filter(|it| !(is_in_sorts(it) && is_variable(it)))
            .collect();
        let query =
            Query { sorts: sorts.into_iter().collect::<Option<IndexVec<_, _>>>()?, literals };
        let (head, disturbance) = (skill.head.clone(), deletes.len());
        Some(Self { skill: index, head, steps, least_weight, disturbance, hop, query })
    }

    /// Whether its hard conditions hold for an atom with these arguments.
    pub fn matches(&self, arguments: &[ObjectId], scene: Scene) -> bool {
        let binding = self.query.bind(&self.head.terms, arguments);
        binding.is_some_and(|it| self.query.first(scene.state, &it, scene.budget).is_some())
    }

    /// The best `width` ways, or with none all ways, to achieve an atom that fits `pattern`, best first.
    ///
    /// The steps are bound one after another, each ranked by its route distances and unmet gaps.
    /// A gap that is being `pursued` rules a binding out.
    pub fn bind(
        &self,
        pattern: &[ObjectId],
        width: Option<usize>,
        scene: Scene,
        routes: &mut Routes,
        pursued: &FixedBitSet,
    ) -> Vec<Candidate> {
        let Some(binding) = self.query.bind(&self.head.terms, pattern) else { return Vec::new() };
        let mut chosen = VariableSet::NONE;
        for (variable, _) in binding.iter().enumerate().filter(|&(_, &object)| object != UNBOUND) {
            chosen |= VariableId::new(variable).into();
        }
        let Some(binding) = self.query.first(scene.state, &binding, scene.budget) else {
            return Vec::new();
        };
        let mut beam = vec![Candidate { estimate: 0, binding }];
        for (index, step) in self.steps.iter().enumerate() {
            let is_last = index + 1 == self.steps.len();
            let mut next =
                Beam::new(if is_last { width } else { Some(BEAM_WIDTH) }, chosen | step.cares);
            for Candidate { estimate, binding } in &beam {
                if next.is_settled_before(*estimate) {
                    break;
                }
                let mut offer = |binding: &[ObjectId]| {
                    let extra = self.estimate(index, binding, scene, routes, pursued);
                    next.offer(extra.map(|extra| estimate + extra), binding);
                    if next.is_settled_before(*estimate) {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                let _ = if chosen | step.cares == chosen {
                    offer(binding)
                } else {
                    let partial: Binding = project(binding, chosen).collect();
                    self.query.for_each(scene.state, &partial, step.cares, scene.budget, offer)
                };
            }
            (beam, chosen) = (next.best, next.cares);
        }
        beam.retain_mut(|it| {
            self.weight(scene.task, &it.binding).map(|weight| it.estimate += weight).is_some()
        });
        beam.sort_by_key(|candidate| candidate.estimate);
        beam
    }

    /// What the method's own steps weigh.
    fn weight(&self, task: &Task, binding: &[ObjectId]) -> Option<Weight> {
        let weight = |step: &MethodStep| {
            task.weight(task.theory.schema(step.action)?, &instantiate(&step.terms, binding))
        };
        self.steps.iter().map(weight).sum()
    }

    /// What it takes to meet the soft conditions of one step, unless that cannot be done.
    fn estimate(
        &self,
        step: usize,
        binding: &[ObjectId],
        scene: Scene,
        routes: &mut Routes,
        pursued: &FixedBitSet,
    ) -> Option<Weight> {
        let gap = GAP_STEPS * scene.task.typical_weight;
        let mut total = 0;
        for condition in &self.steps[step].soft {
            scene.budget.spend(5);
            let arguments = instantiate(&condition.terms, binding);
            let atom = scene.state.find(condition.predicate, &arguments);
            if atom.is_some_and(|atom| pursued.contains(atom.index()) && !scene.state.holds(atom)) {
                return None;
            }
            let Some(traveller) = routes.traveller(condition.predicate, &arguments) else {
                total += if atom.is_some_and(|atom| scene.state.holds(atom)) { 0 } else { gap };
                continue;
            };
            let earlier = self.steps[..step].iter().rev().flat_map(|step| &step.soft);
            let mut stops = earlier.filter_map(|it| {
                traveller.value_in(it.predicate, &instantiate(&it.terms, binding))
            });
            let (from, to) = (
                stops.next().or_else(|| traveller.value(scene.state)),
                arguments[traveller.position],
            );
            total += match from {
                Some(from) if from == to => 0,
                Some(from) => {
                    let distance =
                        routes.distance(scene, &traveller, (from, to), Direction::Forward)?;
                    distance + if routes.is_shut(scene, &traveller, to) { gap } else { 0 }
                }
                None => 2 * gap,
            };
        }
        Some(total)
    }
}
