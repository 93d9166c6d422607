//! The solver that uses skills. Its first turn is one attempt, and usually that is all. Later
//! turns are shared between restarts, practice on the problem, and a search for better rules.

use fastrand::Rng;
use pddl::Plan;

use super::{Brief, Contender, FIRST_TURN, Solved, Solver, Turn};
use crate::achieve::{Ledger, Repertoire};
use crate::attempt::{Tactics, attempt};
use crate::improve::{eliminate, improve};
use crate::rules::Selection;
use crate::skills::{Lessons, practise, study};
use crate::world::World;
use crate::{Kind, Knowledge, Rule, Standing};

/// A turn's practice is split into this many searches.
const SEARCHES: usize = 4;

/// Practice on one problem ends once a turn of this much work teaches nothing new.
const ENOUGH_PRACTICE: u64 = 8_000_000;

/// Every so many restarts, one rule is switched on or off.
const RULE_SWITCH_INTERVAL: u32 = 3;

/// The work of making one skill ready for a task.
const METHOD_WORK: u64 = 400;

pub struct SkillSolver<'a> {
    brief: Brief<'a>,
    /// Absent before the first turn, and if skills cannot express the goal.
    learner: Option<Learner<'a>>,
}

impl<'a> SkillSolver<'a> {
    pub fn new(brief: Brief<'a>) -> Self {
        Self { brief, learner: None }
    }
}

impl Contender for SkillSolver<'_> {
    fn take_turn(&mut self, fuel: u64, knowledge: &mut Knowledge) -> Turn {
        if self.learner.is_none() && self.brief.options.kinds.contains(Kind::Skills) {
            self.learner = Learner::new(self.brief);
        }
        match &mut self.learner {
            Some(learner) => learner.take_turn(fuel, knowledge),
            None => Turn::Withdrawn,
        }
    }

    fn improve(&mut self, plan: Plan) -> Plan {
        let Some(Learner { world, winner, random, .. }) = &mut self.learner else { return plan };
        match winner {
            Some((repertoire, work)) => {
                improve(world, plan, (repertoire, *work), random, self.brief.budget)
            }
            None => eliminate(world, plan, self.brief.budget),
        }
    }

    /// Where search had to solve the problem, it teaches.
    fn retain(&mut self, solved: &Solved, knowledge: &mut Knowledge) {
        if let (Some(learner), Solver::Search | Solver::GuidedSearch) =
            (&mut self.learner, solved.solver)
        {
            let Brief { source, budget, .. } = self.brief;
            let share = knowledge.portfolio.share(Solver::Skills, [Solver::Skills].into_iter());
            let fuel = solved.work.clamp(FIRST_TURN, ENOUGH_PRACTICE) as f64 * share;
            learner.practise(fuel as u64, knowledge);
            let origin = format!("the plan that search found for {source}");
            study(
                &mut learner.world,
                solved.plan,
                solved.work,
                &origin,
                &mut learner.lessons,
                budget,
            );
            learner.lessons.retain_in(knowledge);
        }
    }
}

struct Learner<'a> {
    brief: Brief<'a>,
    world: World<'a>,
    random: Rng,
    tactics: Tactics,
    /// How many attempts have failed since the last new skill.
    failures: u32,
    lessons: Lessons,
    is_practised: bool,
    selection: Option<Selection>,
    /// What found the plan, and the work of its attempt.
    winner: Option<(Repertoire, u64)>,
}

impl<'a> Learner<'a> {
    fn new(brief: Brief<'a>) -> Option<Self> {
        Some(Self {
            brief,
            world: World::new(brief.domain, brief.problem)?,
            random: Rng::with_seed(brief.options.seed),
            tactics: Tactics::default(),
            failures: 0,
            lessons: Lessons::default(),
            is_practised: brief.options.is_closed_book,
            selection: None,
            winner: None,
        })
    }

    fn take_turn(&mut self, fuel: u64, knowledge: &mut Knowledge) -> Turn {
        let plan = if self.failures == 0 {
            self.restart(knowledge)
        } else {
            self.persevere(fuel / 3, knowledge)
        };
        let is_hopeless = self.is_practised && !self.has_means(knowledge);
        plan.map_or(if is_hopeless { Turn::Withdrawn } else { Turn::Paused }, Turn::Solved)
    }

    /// Gives `fuel` to each thing that may help.
    fn persevere(&mut self, fuel: u64, knowledge: &mut Knowledge) -> Option<Plan> {
        let budget = self.brief.budget;
        if !self.is_practised {
            let is_news = self.practise(fuel, knowledge);
            self.is_practised = !is_news && fuel >= ENOUGH_PRACTICE;
            if is_news {
                (self.selection, self.tactics, self.failures) = (None, Tactics::default(), 0);
            }
        }
        let until = budget.work().saturating_add(fuel);
        while budget.work() < until && !budget.is_spent() && self.has_means(knowledge) {
            if let Some(plan) = self.restart(knowledge) {
                return Some(plan);
            }
        }
        self.seek_rules(fuel, knowledge)
    }

    fn has_means(&self, knowledge: &Knowledge) -> bool {
        !knowledge.skills.is_empty() || !self.world.routes.movers().is_empty()
    }

    /// An attempt that differs from the failed ones: the stuck goals go first, the fuel grows, and
    /// knowledge in reserve has its chance.
    fn restart(&mut self, knowledge: &mut Knowledge) -> Option<Plan> {
        let budget = self.brief.budget;
        let standing = if self.failures == 0 { Standing::Active } else { Standing::Reserve };
        let mut repertoire = Repertoire::new(&self.world.task, &knowledge.skills, standing);
        let rules = self.rules(knowledge);
        repertoire.follow(&self.world.task, rules);
        budget.spend(METHOD_WORK * knowledge.skills.len() as u64);

        let mut ledger = Ledger::default();
        let Self { world, tactics, random, .. } = self;
        let (result, work) =
            budget.measure(|| attempt(world, &repertoire, tactics, &mut ledger, random, budget));
        ledger.post(knowledge);
        match result {
            Ok(plan) => {
                self.winner = Some((repertoire, work));
                Some(plan)
            }
            Err(stuck) => {
                self.failures += 1;
                self.tactics.after(stuck, self.failures);
                None
            }
        }
    }

    /// The active rules, now and then with one more from the reserve, or one fewer.
    fn rules(&mut self, knowledge: &Knowledge) -> Vec<(usize, Rule)> {
        if !self.brief.options.kinds.contains(Kind::Rules) {
            return Vec::new();
        }
        let rules = knowledge.rules.iter().enumerate();
        let rules: Vec<_> = rules.filter(|(_, it)| it.standing != Standing::Retired).collect();
        let is_due = (self.failures + 1).is_multiple_of(RULE_SWITCH_INTERVAL);
        let switched = self.random.choice(&rules).filter(|_| is_due).map(|&(index, _)| index);
        let in_force = rules
            .iter()
            .filter(|(index, it)| (it.standing == Standing::Active) != (Some(*index) == switched));
        in_force.map(|&(index, it)| (index, it.content.clone())).collect()
    }

    /// Practises on the problem itself, and says whether that taught anything new.
    fn practise(&mut self, fuel: u64, knowledge: &mut Knowledge) -> bool {
        self.world.execution.restart();
        let Brief { source, budget, .. } = self.brief;
        let (effort, origin) =
            ((SEARCHES, fuel / SEARCHES as u64), format!("practice on {source}"));
        practise(&mut self.world, effort, &origin, &mut self.lessons, &mut self.random, budget);
        self.lessons.retain_in(knowledge)
    }

    /// Measures rules on the problem itself, until some set of them solves it.
    fn seek_rules(&mut self, fuel: u64, knowledge: &Knowledge) -> Option<Plan> {
        let Brief { options, budget, .. } = self.brief;
        if !options.kinds.contains(Kind::Rules)
            || options.is_closed_book
            || !self.has_means(knowledge)
        {
            return None;
        }
        let worlds = std::slice::from_mut(&mut self.world);
        let selection = self
            .selection
            .get_or_insert_with(|| Selection::new(worlds, knowledge, options.seed, budget));
        budget.within(fuel, || selection.run(worlds, budget, &mut |_, _| ()));
        Some(selection.best.take()?.1)
    }
}
