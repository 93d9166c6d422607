//! The order that rank and link rules put on one task's goals.

use index_vec::{IndexVec, index_vec};
use pddl::{Arguments, Atom, ObjectId};
use smallvec::{SmallVec, smallvec};
use utility::Budget;

use super::{Place, Rule};
use crate::achieve::Ledger;
use crate::lifted::{AtomId, Binding, State, UNBOUND, instantiate, variables};
use crate::task::Task;

/// Goals that one rule may put before one goal. Without a cap, a rule that ties all goals to all
/// would make the work on each grow with their number.
const MOST_PREDECESSORS: usize = 16;

/// A partial order on goals: by tier, and within a tier by links.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GoalOrder {
    /// Lower tiers come first.
    pub tiers: IndexVec<AtomId, i32>,
    /// The goals that wait for each goal.
    pub successors: IndexVec<AtomId, SmallVec<[AtomId; 4]>>,
    /// The rules that had a say, once for each goal.
    pub uses: Vec<usize>,
}

impl GoalOrder {
    pub fn new(
        task: &Task,
        state: &State,
        rules: &[(usize, Rule)],
        ledger: &mut Ledger,
        budget: &Budget,
    ) -> Self {
        let count = task.goal_atoms.len();
        let mut order = Self {
            tiers: index_vec![0; count],
            successors: index_vec![SmallVec::new(); count],
            uses: Vec::new(),
        };
        for (index, rule) in rules {
            let (form, when) = match rule {
                Rule::Rank { goal, when, .. } | Rule::Link { after: goal, when, .. } => {
                    (goal, when)
                }
                Rule::Eager(_) => continue,
            };
            for &goal in task.goals.all(form.predicate) {
                let binding = extend(
                    &smallvec![UNBOUND; rule.variable_count()],
                    form,
                    task.goals.arguments(goal),
                );
                let mut bindings: SmallVec<[Binding; 1]> = match when {
                    Some(when) => instances(state, when, &binding).map(|(_, it)| it).collect(),
                    None => smallvec![binding],
                };
                let is_used = match rule {
                    Rule::Rank { place, .. } => {
                        bindings.pop().is_some_and(|_| order.rank(goal, *place))
                    }
                    Rule::Link { before, .. } => {
                        let earlier =
                            bindings.iter().flat_map(|it| instances(&task.goals, before, it));
                        order.link(earlier.map(|(earlier, _)| earlier), goal)
                    }
                    Rule::Eager(_) => false,
                };
                let work = 10 + 5 * bindings.len() as u64;
                budget.spend(work);
                ledger.rule(*index).count_match(work);
                order.uses.extend(is_used.then_some(*index));
            }
        }
        let Self { tiers, successors, .. } = &mut order;
        for (goal, later) in successors.iter_mut_enumerated() {
            later.retain(|later| tiers[*later] == tiers[goal]);
        }
        order
    }

    fn rank(&mut self, goal: AtomId, place: Place) -> bool {
        self.tiers[goal] += if place == Place::First { -1 } else { 1 };
        true
    }

    fn link(&mut self, earlier: impl Iterator<Item = AtomId>, goal: AtomId) -> bool {
        let earlier = earlier.filter(|&it| it != goal).take(MOST_PREDECESSORS);
        earlier.map(|it| self.successors[it].push(goal)).count() > 0
    }

    /// For each goal, how many links lead to it.
    pub fn predecessor_counts(&self) -> IndexVec<AtomId, u32> {
        let mut counts = index_vec![0; self.tiers.len()];
        self.successors.iter().flatten().for_each(|&later| counts[later] += 1);
        counts
    }

    /// Whether some goal waits, through others, for itself.
    pub fn has_cycle(&self) -> bool {
        let mut counts = self.predecessor_counts();
        let mut free: Vec<AtomId> = counts.indices().filter(|&goal| counts[goal] == 0).collect();
        while let Some(goal) = free.pop() {
            for &later in &self.successors[goal] {
                counts[later] -= 1;
                free.extend((counts[later] == 0).then_some(later));
            }
        }
        counts.iter().any(|&count| count > 0)
    }
}

/// The first few true instances of `atom`, each with `binding` extended to it.
fn instances<'a>(
    state: &'a State,
    atom: &'a Atom,
    binding: &'a Binding,
) -> impl Iterator<Item = (AtomId, Binding)> {
    let pattern: Arguments = instantiate(&atom.terms, binding);
    let found = state.matching(atom.predicate, pattern).take(MOST_PREDECESSORS);
    found.map(|it| (it, extend(binding, atom, state.arguments(it))))
}

/// Binds the variables of `atom`, all different, to `objects`.
fn extend(binding: &Binding, atom: &Atom, objects: &[ObjectId]) -> Binding {
    let mut binding = binding.clone();
    for (variable, &object) in variables(&atom.terms).zip(objects) {
        binding[variable.index()] = object;
    }
    binding
}
