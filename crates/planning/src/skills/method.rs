//! A skill made ready for one task, and the beam search that chooses its objects.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use pddl::{ActionId, Atom, ObjectId, Term, VariableId};

use super::beam::{Beam, Candidate, project};
use super::conditions::Conditions;
use super::{Skill, SkillStep};
use crate::lifted::{
    Binding, Literal, Query, Sort, UNBOUND, VariableSet, instantiate, moved_argument, substitute,
    variables,
};
use crate::routes::{Direction, Routes, Scene};
use crate::task::{Task, Weight};
use crate::theory::Schema;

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
    /// The variables of its soft conditions and its cost, which are the ones worth choosing well.
    cares: VariableSet,
    least_weight: Weight,
}

impl MethodStep {
    fn new(task: &Task, schema: &Schema, step: &SkillStep, mut soft: Vec<Atom>) -> Self {
        let gap_count = soft.len();
        soft.extend(step.true_routes().cloned());
        let priced = schema.priced_terms();
        let priced = variables(&priced).map(|parameter| step.terms[parameter.index()]);
        let cared: Vec<Term> =
            soft.iter().flat_map(|it| it.terms.iter().copied()).chain(priced).collect();
        let (cares, least_weight) = (VariableSet::of(&cared), task.least_weight(schema));
        Self {
            action: step.action,
            terms: step.terms.clone(),
            soft,
            gap_count,
            cares,
            least_weight,
        }
    }
}

/// What each variable ranges over: what all the parameters that it fills have in common.
/// `None` if a constant does not fit its parameter.
fn sorts(task: &Task, skill: &Skill) -> Option<IndexVec<VariableId, Sort>> {
    let mut sorts: Vec<Option<Sort>> = vec![None; skill.variable_count()];
    for step in &skill.steps {
        for (term, sort) in step.terms.iter().zip(&task.action(step.action)?.1.sorts) {
            match *term {
                Term::Object(constant) => sort.contains(constant).then_some(())?,
                Term::Variable(variable) => {
                    let known = &mut sorts[variable.index()];
                    *known = Some(known.as_ref().map_or(sort.clone(), |it| it.intersection(sort)));
                }
            }
        }
    }
    sorts.into_iter().collect()
}

impl Method {
    /// `None` if the skill can never apply in this task.
    pub fn new(
        task: &Task,
        index: usize,
        skill: &Skill,
        is_achievable: impl Fn(&Atom) -> bool,
    ) -> Option<Self> {
        let Conditions { mut hard, gaps } = skill.conditions(&task.theory, is_achievable)?;
        let (mut steps, mut deletes) = (Vec::new(), Vec::new());
        for (step, gaps) in skill.steps.iter().zip(gaps) {
            let schema = task.theory.schema(step.action)?;
            steps.push(MethodStep::new(task, schema, step, gaps));
            deletes.extend(schema.deletes.iter().map(|it| substitute(it, &step.terms)));
        }
        let mut used_up = deletes.iter().filter(|&it| hard.contains(&Literal::Present(it.clone())));
        let hop = used_up.find_map(|it| moved_argument(it, &skill.head));
        hard.retain(|literal| task.theory.as_type(literal).is_none());
        Some(Self {
            skill: index,
            head: skill.head.clone(),
            least_weight: steps.iter().map(|step| step.least_weight).sum(),
            steps,
            disturbance: deletes.len(),
            hop,
            query: Query { sorts: sorts(task, skill)?, literals: hard },
        })
    }

    /// Whether its hard conditions hold for an atom with these arguments.
    pub fn matches(&self, arguments: &[ObjectId], scene: Scene) -> bool {
        let binding = self.query.bind(&self.head.terms, arguments);
        binding.is_some_and(|it| self.query.first(scene.state, &it, scene.budget).is_some())
    }

    /// The best `width` ways, or all ways, to achieve an atom that fits `pattern`, best first.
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
                if next.is_settled_before(estimate + step.least_weight) {
                    break;
                }
                let mut offer = |binding: &[ObjectId]| {
                    let extra = self.estimate(index, binding, scene, routes, pursued);
                    next.offer(extra.map(|extra| estimate + extra), binding);
                    if next.is_settled_before(estimate + step.least_weight) {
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
        beam
    }

    /// What one step and its soft conditions weigh, unless it cannot be taken.
    fn estimate(
        &self,
        step: usize,
        binding: &[ObjectId],
        scene: Scene,
        routes: &mut Routes,
        pursued: &FixedBitSet,
    ) -> Option<Weight> {
        let MethodStep { action, terms, .. } = &self.steps[step];
        let gap = GAP_STEPS * scene.task.typical_weight;
        let mut total =
            scene.task.weight(scene.task.theory.schema(*action)?, &instantiate(terms, binding))?;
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
