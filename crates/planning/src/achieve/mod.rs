//! Achieving one atom: by a route if it is a route atom, else by a skill, else by a chain of hops.
//!
//! Every function here that fails leaves the execution as it found it.

mod eager;
mod hop;
mod repertoire;
mod shortlist;
mod travel;

use fixedbitset::FixedBitSet;
use pddl::{ObjectId, PredicateId, Step};
use utility::Budget;

pub use self::repertoire::{Ledger, Repertoire};
use self::shortlist::Shortlist;
use self::travel::Manner;
use crate::execution::{Credit, Execution};
use crate::lifted::{AtomId, Binding, instantiate};
use crate::routes::{Routes, Scene};
use crate::skills::{Candidate, Method};
use crate::task::Task;
use crate::world::World;

/// Partial bindings kept from one step of a skill to the next.
const BEAM_WIDTH: usize = 8;

/// Bindings executed for one atom before giving it up.
const MOST_TRIES: usize = 5;

/// Achieving one precondition can undo another, so they are gone over this often.
const PASSES: usize = 3;

/// How often eager rules may send one atom back to retrieval.
const MOST_RETRIEVALS: usize = 3;

/// The work charged for taking a step.
const STEP_WORK: u64 = 25;

/// Achieves atoms in one world with one repertoire.
pub struct Achiever<'a> {
    pub task: &'a Task<'a>,
    pub execution: &'a mut Execution,
    pub budget: &'a Budget,
    routes: &'a mut Routes,
    repertoire: &'a Repertoire,
    ledger: &'a mut Ledger,
    /// The atoms on the way down to this one. Pursuing one again would go in a circle.
    pursued: FixedBitSet,
    /// How many obstructed routes are being cleared, one within another.
    nesting: usize,
    manner: Manner,
}

/// How the execution of a method ended.
enum Ending {
    Achieved,
    /// A hard condition no longer held when its step came.
    Overtaken,
    /// This soft condition could not be achieved.
    Obstacle(AtomId),
    Failed,
}

impl<'a> Achiever<'a> {
    pub fn new(
        world: &'a mut World,
        repertoire: &'a Repertoire,
        ledger: &'a mut Ledger,
        budget: &'a Budget,
    ) -> Self {
        let World { task, execution, routes } = world;
        Self {
            task,
            execution,
            budget,
            routes,
            repertoire,
            ledger,
            pursued: FixedBitSet::new(),
            nesting: 0,
            manner: Manner::Forceful,
        }
    }

    /// Extends the plan so that `atom` holds.
    pub fn achieve(&mut self, atom: AtomId) -> bool {
        if self.execution.state.holds(atom) {
            return true;
        }
        if self.pursued.contains(atom.index()) || !self.budget.spend(10) {
            return false;
        }
        let fact = self.execution.state.fact(atom);
        self.pursued.grow_and_insert(atom.index());
        // The recursion is as deep as the tallest tower in the problem.
        let is_achieved = stacker::maybe_grow(64 << 10, 1 << 20, || {
            self.travel(&fact)
                || self.manner == Manner::Forceful
                    && (self.use_skill(fact.predicate, &fact.arguments, MOST_RETRIEVALS)
                        || self.hop(&fact))
        });
        self.pursued.remove(atom.index());
        is_achieved
    }

    /// Like [`Achiever::achieve`], but a traveller pushes nothing aside on the way to its goal.
    pub fn achieve_gently(&mut self, atom: AtomId) -> bool {
        let fact = self.execution.state.fact(atom);
        let traveller = self.routes.traveller(fact.predicate, &fact.arguments);
        let is_escorted = traveller.is_some_and(|it| self.routes.is_escorted(&it));
        self.manner = if is_escorted { Manner::Gentle } else { Manner::Forceful };
        let is_achieved = self.achieve(atom);
        self.manner = Manner::Forceful;
        is_achieved
    }

    /// Runs `job`, and takes back what it did if it fails.
    fn tentatively(&mut self, job: impl FnOnce(&mut Self) -> bool) -> bool {
        let checkpoint = self.execution.checkpoint();
        let succeeded = job(self);
        if !succeeded {
            self.execution.undo(checkpoint);
        }
        succeeded
    }

    /// The routes, and what they answer questions from.
    fn map(&mut self) -> (&mut Routes, Scene<'_>) {
        (self.routes, Scene { task: self.task, state: &self.execution.state, budget: self.budget })
    }

    /// Tries the most promising bindings of the skills for an atom that fits `pattern`.
    fn use_skill(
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
            let next = shortlist.next(methods, |method| self.retrieve(method, pattern, BEAM_WIDTH));
            let Some((method, binding)) = next else { break };
            let start = self.execution.checkpoint();
            is_achieved = self.tentatively(|this| {
                match this.execute(method, (tries == 0).then_some(pattern), binding) {
                    Ending::Achieved => true,
                    Ending::Overtaken if retrievals > 0 && this.was_eager_since(start) => {
                        this.use_skill(predicate, pattern, retrievals - 1)
                    }
                    Ending::Obstacle(atom) if !this.pursued.contains(atom.index()) => {
                        this.pursued.grow_and_insert(atom.index());
                        obstacles.push(atom);
                        shortlist.rematch_last();
                        false
                    }
                    _ => false,
                }
            });
            if is_achieved || self.budget.is_spent() {
                break;
            }
        }
        obstacles.iter().for_each(|atom| self.pursued.remove(atom.index()));
        is_achieved
    }

    fn retrieve(&mut self, method: &Method, pattern: &[ObjectId], width: usize) -> Vec<Candidate> {
        let scene = Scene { task: self.task, state: &self.execution.state, budget: self.budget };
        let (candidates, work) =
            self.budget.measure(|| method.bind(pattern, width, scene, self.routes, &self.pursued));
        self.ledger.skill(method.skill).count_match(work);
        candidates
    }

    /// Given the `pattern` that `binding` came from, it may think better of the binding.
    fn execute(
        &mut self,
        method: &Method,
        pattern: Option<&[ObjectId]>,
        mut binding: Binding,
    ) -> Ending {
        if let Some(Err(ending)) =
            pattern.map(|pattern| self.prepare(method, pattern, &mut binding))
        {
            return ending;
        }
        let binding = &binding;
        let head = self.intern(&method.head, binding);
        for (index, step) in method.steps.iter().enumerate() {
            let soft: Vec<AtomId> = step.soft.iter().map(|it| self.intern(it, binding)).collect();
            let readiness = self.establish(&soft);
            if self.execution.state.holds(head) {
                return Ending::Achieved;
            }
            let step = Step { action: step.action, arguments: instantiate(&step.terms, binding) };
            if let Err(ending) = readiness {
                return ending;
            } else if !self.task.is_applicable(&step, &self.execution.state) {
                return Ending::Overtaken;
            }
            let credit = (index + 1 == method.steps.len()).then_some(Credit::Skill(method.skill));
            if self.strands_a_goal(&step) || !self.take(step, credit) {
                return Ending::Failed;
            }
        }
        // An eager rule may have used the head up already.
        if self.execution.state.holds(head) { Ending::Achieved } else { Ending::Failed }
    }

    /// Fills the first step's gaps. That moves travellers, so the routes are then chosen afresh.
    fn prepare(
        &mut self,
        method: &Method,
        pattern: &[ObjectId],
        binding: &mut Binding,
    ) -> Result<(), Ending> {
        let first = &method.steps[0];
        let (gaps, routes) = first.soft.split_at(first.gap_count);
        let gaps: Vec<AtomId> = gaps.iter().map(|it| self.intern(it, binding)).collect();
        if !routes.is_empty() && !gaps.iter().all(|&gap| self.execution.state.holds(gap)) {
            self.establish(&gaps)?;
            if let Some(best) = self.retrieve(method, pattern, BEAM_WIDTH).into_iter().next() {
                *binding = best.binding;
            }
        }
        Ok(())
    }

    /// Achieves all of `atoms` together. A failure is left for the caller to take back.
    fn establish(&mut self, atoms: &[AtomId]) -> Result<(), Ending> {
        for pass in 0..PASSES {
            if let Some(&obstacle) = atoms.iter().find(|&&atom| !self.achieve(atom)) {
                // Later passes fail by the fault of the other conditions.
                return Err(if pass == 0 { Ending::Obstacle(obstacle) } else { Ending::Failed });
            }
            if atoms.iter().all(|&atom| self.execution.state.holds(atom)) {
                return Ok(());
            }
        }
        Err(Ending::Failed)
    }

    /// Takes a step whose precondition holds, and whatever the eager rules then ask for.
    fn take(&mut self, step: Step, credit: Option<Credit>) -> bool {
        self.budget.spend(STEP_WORK);
        let is_taken = self.execution.apply(self.task, step, credit);
        if is_taken {
            self.fire_eager_rules();
        }
        is_taken
    }

    fn intern(&mut self, atom: &pddl::Atom, binding: &[ObjectId]) -> AtomId {
        self.execution.state.intern(atom.predicate, &instantiate(&atom.terms, binding))
    }
}
