//! Achieving an atom by a skill: retrieve bindings, and execute the best until one works.

use pddl::{Atom, ObjectId, PredicateId, Step};

use super::shortlist::Shortlist;
use super::{Achiever, Failure};
use crate::execution::Credit;
use crate::lifted::{AtomId, Binding, instantiate};
use crate::routes::Scene;
use crate::skills::{Candidate, Method};

/// Bindings executed for one atom before giving it up.
const MOST_TRIES: usize = 5;

/// How often eager rules may overtake the skill for one atom. The last time, they are silenced.
const MOST_RETRIEVALS: usize = 2;

impl Achiever<'_> {
    /// Achieves an atom that fits `pattern`.
    pub(super) fn use_skill(&mut self, predicate: PredicateId, pattern: &[ObjectId]) -> bool {
        self.try_bindings(predicate, pattern, MOST_RETRIEVALS)
    }

    fn try_bindings(
        &mut self,
        predicate: PredicateId,
        pattern: &[ObjectId],
        retrievals: usize,
    ) -> bool {
        let methods = self.repertoire.methods(predicate);
        let mut shortlist = Shortlist::default();
        // Soft conditions that failed count as pursued, so that later bindings do without them.
        let mut obstacles = Vec::new();
        let mut is_achieved = false;
        for tries in 0..MOST_TRIES {
            let next =
                shortlist.next(methods, |method| self.retrieve(method, pattern, Some(MOST_TRIES)));
            let Some((method, binding)) = next else { break };
            let start = self.execution.checkpoint();
            // Later tries are there to be different, so only the first may think again.
            let binding =
                if tries == 0 { self.prepare(method, pattern, binding) } else { Ok(binding) };
            match binding.and_then(|binding| self.execute(method, &binding)) {
                Ok(()) => {
                    // Also where an eager rule took the last step: the skill led up to it.
                    self.execution.credit(Credit::Skill(method.skill));
                    is_achieved = true;
                }
                Err(Failure::Conflict)
                    if retrievals > 0
                        && self.execution.eager_steps_since(start).next().is_some() =>
                {
                    let was_silent = std::mem::replace(&mut self.is_silent, retrievals == 1);
                    is_achieved = self.try_bindings(predicate, pattern, retrievals - 1);
                    self.is_silent = was_silent;
                }
                Err(Failure::Obstacle(atom)) if !self.pursued.contains(atom.index()) => {
                    self.pursued.grow_and_insert(atom.index());
                    obstacles.push(atom);
                    shortlist.rematch_last();
                }
                Err(_) => {}
            }
            if is_achieved {
                break;
            }
            self.execution.undo(start);
        }
        obstacles.iter().for_each(|atom| self.pursued.remove(atom.index()));
        is_achieved
    }

    /// The best bindings of one method, or with no `width`, all of them.
    pub(super) fn retrieve(
        &mut self,
        method: &Method,
        pattern: &[ObjectId],
        width: Option<usize>,
    ) -> Vec<Candidate> {
        if self.budget.is_spent() {
            return Vec::new();
        }
        let scene = Scene { task: self.task, state: &self.execution.state, budget: self.budget };
        let (candidates, work) =
            self.budget.measure(|| method.bind(pattern, width, scene, self.routes, &self.pursued));
        self.ledger.skill(method.skill).count_match(work);
        candidates
    }

    /// Fills the first step's gaps. That moves travellers, so the routes are then chosen afresh.
    fn prepare(
        &mut self,
        method: &Method,
        pattern: &[ObjectId],
        binding: Binding,
    ) -> Result<Binding, Failure> {
        let first = &method.steps[0];
        let (gaps, routes) = first.soft.split_at(first.gap_count);
        let gaps = self.intern_all(gaps, &binding);
        if routes.is_empty() || gaps.iter().all(|&gap| self.execution.state.holds(gap)) {
            return Ok(binding);
        }
        self.establish(&gaps)?;
        let best = self.retrieve(method, pattern, Some(MOST_TRIES)).into_iter().next();
        Ok(best.map_or(binding, |best| best.binding))
    }

    /// Takes the method's steps. A failure is left for the caller to take back.
    fn execute(&mut self, method: &Method, binding: &Binding) -> Result<(), Failure> {
        let head = self.intern(&method.head, binding);
        for step in &method.steps {
            let soft = self.intern_all(&step.soft, binding);
            let readiness = self.establish(&soft);
            if self.execution.state.holds(head) {
                return Ok(());
            }
            readiness?;
            let step = Step { action: step.action, arguments: instantiate(&step.terms, binding) };

            if !self.task.is_applicable(&step, &self.execution.state)
                || self.strands_a_goal(&step)
                || !self.take(step)
            {
                return Err(Failure::Conflict);
            }
        }
        // An eager rule may have used the head up already.
        self.execution.state.holds(head).then_some(()).ok_or(Failure::Conflict)
    }

    fn intern_all(&mut self, atoms: &[Atom], binding: &[ObjectId]) -> Vec<AtomId> {
        atoms.iter().map(|atom| self.intern(atom, binding)).collect()
    }
}
