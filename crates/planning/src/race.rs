//! Skills and search take turns on one problem, and work units, not the clock, pick the winner.
//!
//! Skills go first, and usually that is all. While they fail, each round gives the complete search
//! as much work as was spent on knowledge: on restarts, on practice and on finding better rules.

use fastrand::Rng;
use pddl::{Domain, Plan, Problem};
use utility::Budget;

use crate::achieve::{Ledger, Repertoire};
use crate::attempt::{Tactics, attempt};
use crate::improve::improve;
use crate::rules::Selection;
use crate::search::{Planner, Status};
use crate::skills::{Lessons, practise, study};
use crate::world::World;
use crate::{Kind, Knowledge, Options, Outcome, Solver, Standing};

/// The least work in a round. Search solves a small problem within it.
pub const FIRST_TURN: u64 = 500_000;

/// A round's practice is split into this many searches.
const SEARCHES: usize = 4;

/// Practice on one problem ends once it has had this much work and teaches nothing new.
const ENOUGH_PRACTICE: u64 = 8_000_000;

/// One problem being solved.
pub struct Race<'a> {
    search: Planner<'a>,
    /// Absent if skills may not be used, or cannot express the goal.
    learner: Option<Learner<'a>>,
    budget: &'a Budget,
}

impl<'a> Race<'a> {
    pub fn new(
        domain: &'a Domain,
        problem: &'a Problem,
        source: &'a str,
        knowledge: &'a mut Knowledge,
        options: Options,
        budget: &'a Budget,
    ) -> Self {
        let world =
            options.kinds.contains(Kind::Skills).then(|| World::new(domain, problem)).flatten();
        let learner = world.map(|world| Learner {
            world,
            source,
            knowledge,
            options,
            budget,
            random: Rng::with_seed(options.seed),
            tactics: Tactics::default(),
            attempts: 0,
            lessons: Lessons::default(),
            is_practised: false,
            selection: None,
            winner: None,
        });
        Self { search: Planner::new(domain, problem), learner, budget }
    }

    /// The first plan, or why there is none.
    pub fn run(&mut self) -> Result<(Plan, Solver), Outcome> {
        let budget = self.budget;
        let (mut turn, mut search_work) = (FIRST_TURN, 0);
        while !budget.is_spent() {
            if let Some(learner) = &mut self.learner {
                match budget.measure(|| learner.take_turn(turn)) {
                    (Some(plan), _) => return Ok((plan, Solver::Skills)),
                    (None, work) => turn = turn.max(work),
                }
            }
            let (status, work) =
                budget.measure(|| budget.within(turn, || self.search.advance(budget)));
            search_work += work;
            match status {
                Status::Solved(plan) => {
                    if let Some(learner) = &mut self.learner {
                        learner.learn_from(&plan, search_work);
                    }
                    return Ok((plan, Solver::Search));
                }
                Status::Unsolvable { unreachable } => {
                    return Err(Outcome::Unsolvable { unreachable });
                }
                Status::Paused => turn = turn.saturating_add(turn / 2),
            }
        }
        Err(budget.stop().map_or(Outcome::GaveUp, Outcome::Stopped))
    }

    /// A plan at least as good as `plan`.
    pub fn improve(&mut self, plan: Plan) -> Plan {
        let Some(Learner { world, winner, random, .. }) = &mut self.learner else { return plan };
        improve(world, plan, winner.as_ref(), random, self.budget)
    }
}

/// The side of the race that uses knowledge, and gains it.
struct Learner<'a> {
    world: World<'a>,
    source: &'a str,
    knowledge: &'a mut Knowledge,
    options: Options,
    budget: &'a Budget,
    random: Rng,
    tactics: Tactics,
    attempts: u32,
    lessons: Lessons,
    is_practised: bool,
    selection: Option<Selection>,
    /// What found the plan.
    winner: Option<Repertoire>,
}

impl Learner<'_> {
    /// The first turn is one attempt. Later ones share about `fuel` between all that may help.
    fn take_turn(&mut self, fuel: u64) -> Option<Plan> {
        if self.attempts == 0 {
            return self.restart();
        }
        let until = self.budget.work().saturating_add(fuel / 3);
        while self.budget.work() < until && !self.budget.is_spent() && self.has_means() {
            if let Some(plan) = self.restart() {
                return Some(plan);
            }
        }
        if !self.is_practised {
            let is_news = self.practise(fuel / 3);
            self.is_practised = !is_news && fuel / 3 >= ENOUGH_PRACTICE;
            if is_news {
                (self.selection, self.tactics, self.attempts) = (None, Tactics::default(), 0);
                if let Some(plan) = self.restart() {
                    return Some(plan);
                }
            }
        }
        self.seek_rules(fuel / 3)
    }

    fn has_means(&self) -> bool {
        !self.knowledge.skills.is_empty() || !self.world.routes.movers().is_empty()
    }

    /// An attempt that differs from the failed ones: the stuck goals go first, the fuel grows, and
    /// knowledge in reserve has its chance.
    fn restart(&mut self) -> Option<Plan> {
        let standing = if self.attempts == 0 { Standing::Active } else { Standing::Reserve };
        let mut repertoire = Repertoire::new(&self.world.task, &self.knowledge.skills, standing);
        let rules = self.knowledge.rules.iter().enumerate();
        let mut rules: Vec<_> = rules
            .filter(|(_, it)| {
                it.standing < Standing::Retired && self.options.kinds.contains(Kind::Rules)
            })
            .collect();
        let odd_one =
            (self.attempts % 3 == 2).then(|| self.random.choice(&rules).map(|it| it.0)).flatten();
        rules.retain(|&(index, rule)| {
            (rule.standing == Standing::Active) != (Some(index) == odd_one)
        });
        repertoire.follow(
            &self.world.task,
            rules.into_iter().map(|(index, it)| (index, it.content.clone())),
        );
        self.budget.spend(200 * self.knowledge.skills.len() as u64);

        let mut ledger = Ledger::default();
        let result = attempt(
            &mut self.world,
            &repertoire,
            &self.tactics,
            &mut ledger,
            &mut self.random,
            self.budget,
        );
        ledger.post(self.knowledge);
        self.attempts += 1;
        match result {
            Ok(plan) => {
                self.winner = Some(repertoire);
                Some(plan)
            }
            Err(stuck) => {
                self.tactics.after(stuck, self.attempts);
                None
            }
        }
    }

    /// Practises on the problem itself, and says whether that taught anything new.
    fn practise(&mut self, fuel: u64) -> bool {
        self.world.execution.restart();
        let (effort, origin) =
            ((SEARCHES, fuel / SEARCHES as u64), format!("practice on {}", self.source));
        practise(
            &mut self.world,
            effort,
            &origin,
            &mut self.lessons,
            &mut self.random,
            self.budget,
        );
        self.lessons.retain_in(self.knowledge)
    }

    /// Measures rules on the problem itself, until some set of them solves it.
    fn seek_rules(&mut self, fuel: u64) -> Option<Plan> {
        if !self.options.kinds.contains(Kind::Rules) || !self.has_means() {
            return None;
        }
        let (worlds, budget) = (std::slice::from_mut(&mut self.world), self.budget);
        let selection = self.selection.get_or_insert_with(|| {
            Selection::new(worlds, self.knowledge, self.options.seed, budget)
        });
        budget.within(fuel, || selection.run(worlds, budget, &mut |_, _| ()));
        Some(selection.best.take()?.1)
    }

    /// Where search had to solve the problem, it teaches.
    fn learn_from(&mut self, plan: &Plan, work: u64) {
        if self.options.retain {
            self.practise(work.clamp(FIRST_TURN, ENOUGH_PRACTICE));
            let origin = format!("the plan that search found for {}", self.source);
            study(&mut self.world, plan, work, &origin, &mut self.lessons, self.budget);
            self.lessons.retain_in(self.knowledge);
        }
    }
}
