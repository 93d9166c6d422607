//! Learning from a set of problems.

use fastrand::Rng;
use itertools::Itertools;
use pddl::{Domain, Problem, Step};
use utility::{Budget, Progress};

use crate::cases::retain_given;
use crate::race::{Brief, Race, Solved};
use crate::rules::Selection;
use crate::skills::{Lessons, practise, study};
use crate::world::World;
use crate::{Item, Kind, Knowledge, Options, Solver, Standing, guidance};

/// A problem to learn from.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// What new items name as their origin.
    pub source: &'a str,
    /// The problem.
    pub problem: &'a Problem,
    /// A valid plan that someone else made for it.
    pub plan: Option<&'a [Step]>,
}

/// Practice runs on this many problems, most of them small, where searches get deep.
const PRACTICE_PROBLEMS: usize = 24;

/// The searches of all practice, and the fuel of each.
const PRACTICE_SEARCHES: usize = 144;
const PRACTICE_FUEL: u64 = 1_000_000;

/// Rules are measured on this many problems: the largest, since small ones hide large failures.
const REVIEW_PROBLEMS: usize = 24;

/// Fewer problems are each tried several times, or a rule could win by one lucky shuffle.
const FEWEST_TRIALS: usize = 12;

/// Bounds the measuring of rules, at a few seconds.
const REVIEW_FUEL: u64 = 250_000_000;

/// Search teaches on this many of the problems that skills fail, with this much fuel for each.
const TEACHING_PROBLEMS: usize = 4;
const TEACHING_FUEL: u64 = 50_000_000;

/// A skill of this many steps goes into the reserve if other skills did all of its job.
const LONG_SKILL: usize = 3;

/// Learns from `examples`. `knowledge` is usable at every call of `report` and after any stop.
pub fn learn(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) {
    if options.kinds.contains(Kind::Skills) {
        learn_skills(domain, examples, knowledge, options, budget, report);
    }
    retain_given(domain, examples, knowledge, options, budget);
    guidance::review(domain, &by_size(examples), knowledge, options, budget, report);
}

fn learn_skills(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) {
    let examples = by_size(examples);
    let mut lessons = Lessons::default();
    let mut random = Rng::with_seed(options.seed);

    for example in examples.iter().take_while(|_| !budget.is_spent()) {
        if let Some(plan) = example.plan
            && let Some(mut world) = World::new(domain, example.problem)
        {
            let origin = format!("the plan given for {}", example.source);
            study(&mut world, plan, 0, &origin, &mut lessons, budget);
            lessons.retain_in(knowledge);
        }
    }

    let spread = |it: usize| it * it * examples.len() / (PRACTICE_PROBLEMS * PRACTICE_PROBLEMS);
    let practice =
        (0..PRACTICE_PROBLEMS).map(spread).dedup().filter_map(|it| examples.get(it)).collect_vec();
    let searches = (PRACTICE_SEARCHES / practice.len().max(1)).min(PRACTICE_PROBLEMS);
    for (done, example) in practice.iter().enumerate().take_while(|_| !budget.is_spent()) {
        report(Progress { stage: "practising", done, total: practice.len() }, knowledge);
        let Some(mut world) = World::new(domain, example.problem) else { continue };
        let origin = format!("practice on {}", example.source);
        practise(&mut world, (searches, PRACTICE_FUEL), &origin, &mut lessons, &mut random, budget);
        lessons.retain_in(knowledge);
    }

    review_rules(domain, &examples, knowledge, options, budget, report);
    if rehearse(domain, &examples, knowledge, options, budget, report) {
        review_rules(domain, &examples, knowledge, options, budget, report);
    }
    demote_idle_skills(knowledge);
}

/// A skill that training did not need may be needed later, so it is demoted and not deleted.
fn demote_idle_skills(Knowledge { skills, .. }: &mut Knowledge) {
    let served = skills
        .iter()
        .filter(|it| it.record.used > 0)
        .map(|it| it.content.head.predicate)
        .collect_vec();
    for Item { content, record, standing, .. } in skills {
        if record.used == 0
            && content.steps.len() >= LONG_SKILL
            && served.contains(&content.head.predicate)
        {
            *standing = Standing::Reserve.max(*standing);
        }
    }
}

/// Solves the examples, which gives the items their records, and lets search teach where skills
/// fail. Says whether there are new skills.
fn rehearse(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) -> bool {
    let known = knowledge.skills.len();
    let options = Options { retain: true, ..options };
    let mut failures = 0;
    for (done, Example { problem, source, .. }) in examples.iter().enumerate() {
        if failures == TEACHING_PROBLEMS || budget.is_spent() {
            break;
        }
        report(Progress { stage: "solving", done, total: examples.len() }, knowledge);
        let mut race = Race::new(Brief { domain, problem, source, options, budget });
        let (finish, work) =
            budget.measure(|| budget.within(TEACHING_FUEL, || race.run(knowledge)));
        failures += usize::from(!matches!(finish, Ok((_, Solver::Skills))));
        if let Ok((plan, solver)) = finish {
            let plan = if solver == Solver::Skills {
                plan
            } else {
                budget.within(work, || race.improve(plan, solver))
            };
            race.retain(&Solved { plan: &plan, solver, work }, knowledge);
        }
    }
    knowledge.skills.len() > known
}

/// Measures on `examples` which control rules and macros pay, and makes those the active ones.
pub fn review(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) {
    review_rules(domain, examples, knowledge, options, budget, report);
    guidance::review(domain, &by_size(examples), knowledge, options, budget, report);
}

fn review_rules(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) {
    if !options.kinds.contains(Kind::Rules) || budget.is_spent() {
        return;
    }
    let largest = by_size(examples).into_iter().rev().take(REVIEW_PROBLEMS);
    let mut worlds =
        largest.filter_map(|example| World::new(domain, example.problem)).collect_vec();
    if worlds.is_empty() {
        return;
    }
    let trials = FEWEST_TRIALS.next_multiple_of(worlds.len());
    let mut selection = Selection::new(&mut worlds, trials, knowledge, options.seed, budget);
    let mut report =
        |done, total| report(Progress { stage: "measuring rules", done, total }, knowledge);
    budget.within(REVIEW_FUEL, || selection.run(&mut worlds, budget, &mut report));
    let plural = if worlds.len() == 1 { "" } else { "s" };
    selection.retain_in(knowledge, &format!("trials on {} problem{plural}", worlds.len()));
}

fn by_size<'a>(examples: &[Example<'a>]) -> Vec<Example<'a>> {
    let size = |it: &Example| (it.problem.goal.conjuncts().len(), it.problem.init.len());
    examples.iter().copied().sorted_by_key(size).collect()
}
