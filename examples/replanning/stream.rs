//! A stream of slightly changed problems, from any problem and a plan for it.

use fastrand::Rng;
use itertools::{Itertools, chain};
use seasoned::pddl::{self, Atom, Condition, Domain, Fact, Plan, Problem, Term};
use seasoned::planning::cases::Situation;
use seasoned::planning::ground::{Grounding, Literal, OperatorId, Resumable, Task};
use seasoned::planning::search::{Space, StateId, TaskSpace};
use seasoned::utility::Budget;

/// A walk off the plan changes the state for this many steps at most.
const LONGEST_WALK: usize = 12;

/// A walk to other goals goes on until one changes, but no further than this.
const LONGEST_GOAL_WALK: usize = 400;

/// One way in which a problem can differ from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// A few random actions were taken.
    Disturbed,
    /// Up to a tenth of the plan was carried out, and then a few random actions.
    Executed,
    /// Some goals gave way to what holds after a random walk from near the plan's end.
    GoalsChanged,
    /// There is one more goal, which holds after such a walk.
    GoalAdded,
    /// There is one goal less.
    GoalDropped,
    /// A fact of the map that the plan relies on is gone.
    RoadClosed,
    /// Every object has a new name and place in the file, and a few random actions were taken.
    Renamed,
}

impl Change {
    pub const ALL: [Self; 7] = [
        Self::Disturbed,
        Self::Executed,
        Self::GoalsChanged,
        Self::GoalAdded,
        Self::GoalDropped,
        Self::RoadClosed,
        Self::Renamed,
    ];

    /// The changed problem, if the change can be made. It need not have a plan.
    pub fn apply(
        self,
        domain: &Domain,
        problem: &Problem,
        plan: &Plan,
        random: &mut Rng,
    ) -> Option<Problem> {
        let mut changed = problem.clone();
        let mut goals = problem.goal.conjuncts().to_vec();
        match self {
            Self::Disturbed | Self::Executed | Self::Renamed => {
                let most = if self == Self::Executed { plan.len() / 10 } else { 0 };
                let mut walker = Walker::after(domain, problem, &plan[..random.usize(..=most)])?;
                let before = walker.facts();
                (0..random.usize(2..=LONGEST_WALK)).for_each(|_| walker.stray(random));
                changed.init.retain(|fact| !walker.knows(fact));
                changed.init.extend(Some(walker.facts()).filter(|facts| *facts != before)?);
            }
            Self::GoalsChanged | Self::GoalAdded => {
                let cut = plan.len().saturating_sub(random.usize(..=LONGEST_WALK));
                let mut walker = Walker::after(domain, problem, plan)?;
                let end = walker.facts();
                walker.retrace(&plan[..cut]);
                goals = (0..LONGEST_GOAL_WALK).find_map(|length| {
                    walker.stray(random);
                    let news = walker.facts().into_iter().filter(|fact| !end.contains(fact));
                    let goals = self.other_goals(&goals, news.collect(), &walker, random);
                    goals.filter(|_| length >= LONGEST_WALK / 2)
                })?;
            }
            Self::GoalDropped => drop(goals.remove(random.choice(0..goals.len())?)),
            Self::RoadClosed => {
                let road = random.choice(Situation::of(domain, problem).map)?;
                changed.init.retain(|fact| *fact != road);
                pddl::validate(domain, &changed, plan).err()?;
            }
        }
        if self == Self::Renamed {
            for object in changed.objects.iter_mut().skip(domain.constants.len()) {
                object.name = format!("o{:x}", random.u64(..));
            }
        }
        changed.goal = Condition::And(goals);
        Some(changed)
    }

    /// Goals that hold where the walker is, and include some of the `news`.
    fn other_goals(
        self,
        goals: &[Condition],
        mut news: Vec<Fact>,
        walker: &Walker,
        random: &mut Rng,
    ) -> Option<Vec<Condition>> {
        let (kept, lost): (Vec<_>, Vec<_>) = goals.iter().cloned().partition(|it| walker.meets(it));
        random.shuffle(&mut news);
        let like = |lost: &Condition| {
            let predicate = fact_of(lost)?.predicate;
            let place = news.iter().position(|fact| fact.predicate == predicate).unwrap_or(0);
            (place < news.len()).then(|| news.swap_remove(place))
        };
        let added = match (self, lost.len()) {
            (Self::GoalAdded, 0) => vec![news.pop()?],
            (Self::GoalsChanged, 1..=3) => lost.iter().map(like).collect::<Option<_>>()?,
            _ => return None,
        };
        let goal = |Fact { predicate, arguments }| {
            let terms = arguments.into_iter().map(Term::Object).collect();
            Condition::Atom(Atom { predicate, terms })
        };
        Some(chain(kept, added.into_iter().map(goal)).collect())
    }
}

fn fact_of(goal: &Condition) -> Option<Fact> {
    let Condition::Atom(Atom { predicate, terms }) = goal else { return None };
    Some(Fact { predicate: *predicate, arguments: terms.iter().map(|it| it.object(&[])).collect() })
}

/// A state that moves through a problem's space.
struct Walker {
    space: TaskSpace,
    state: StateId,
    budget: Budget,
}

impl Walker {
    fn after(domain: &Domain, problem: &Problem, steps: &[pddl::Step]) -> Option<Self> {
        let budget = Budget::default();
        let task = Grounding::new(domain, problem).advance(&budget)?.ok()?;
        let space =
            Resumable::new(async |meter| TaskSpace::new(task, meter).await).advance(&budget)?;
        let mut walker = Self { space, state: StateId::new(0), budget };
        walker.retrace(steps);
        Some(walker)
    }

    /// Goes back to the start, and takes `steps`.
    fn retrace(&mut self, steps: &[pddl::Step]) {
        self.state = self.space.state(&self.space.task().initial.clone(), &self.budget);
        for step in steps {
            self.take(|task, moves| moves.iter().position(|&it| task.step(it) == *step));
        }
    }

    fn stray(&mut self, random: &mut Rng) {
        self.take(|_, moves| random.choice(0..moves.len()));
    }

    fn take(&mut self, choose: impl FnOnce(&Task, &[OperatorId]) -> Option<usize>) {
        let mut moves = Vec::new();
        self.space.moves(&self.state, &mut moves, &self.budget);
        if let Some(choice) = choose(self.space.task(), &moves) {
            self.state = self.space.apply(&self.state, moves[choice], &self.budget);
        }
    }

    /// The basic facts that can change, each with whether it is true.
    fn values(&self) -> impl Iterator<Item = (&Fact, bool)> {
        let (task, state) = (self.space.task(), self.space.bits(self.state));
        let basic = task.facts.iter_enumerated().filter(|&(id, _)| !task.is_derived[id]);
        basic.filter_map(|(id, fact)| Some((fact.as_ref()?, Literal::new(id, true).holds(state))))
    }

    fn facts(&self) -> Vec<Fact> {
        self.values().filter(|&(_, is_true)| is_true).map(|(fact, _)| fact.clone()).collect()
    }

    fn knows(&self, fact: &Fact) -> bool {
        self.values().any(|(known, _)| known == fact)
    }

    /// Whether a goal holds. One that is more than a literal is taken to.
    fn meets(&self, goal: &Condition) -> bool {
        let (atom, wanted) =
            if let Condition::Not(it) = goal { (&**it, false) } else { (goal, true) };
        fact_of(atom).is_none_or(|fact| !self.values().contains(&(&fact, !wanted)))
    }
}
