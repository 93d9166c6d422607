//! The verb `learn`.

use std::time::{Duration, Instant};

use itertools::Itertools;
use pddl::Domain;
use planning::{Example, Kind, Knowledge, Progress};
use rustc_hash::FxHashMap;
use utility::Budget;

use super::Inputs;
use super::checkout::Checkout;
use super::reading::{Lesson, read_domain, read_problem, read_valid_plan};
use super::show::census;
use crate::event::Observer;
use crate::store::Store;
use crate::store::problems::Sighting;
use crate::{Error, Event, Input, Learned, Notice, Settings, Status};

/// The most learning that a kill can lose, beyond the step in progress.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

pub fn learn(
    store: &mut Store,
    inputs: &Inputs,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Learned, Error> {
    let started = Instant::now();
    if store.is_frozen() {
        return Err(Error::Frozen);
    }
    let (domain, text) = read_domain(inputs, store, observer)?;
    let (mut checkout, mut knowledge) =
        Checkout::open(store, &domain, text, settings.kinds, observer)?;
    let Course { lessons, sightings, skipped } = read_course(&domain, inputs, settings, observer)?;
    let remembered = checkout.sample(&sightings)?;
    let examples: Vec<Example> = lessons.iter().chain(&remembered).map(Lesson::example).collect();

    let reasons = planning::beyond_skills(&domain, &examples);
    if !reasons.is_empty() && settings.kinds.contains(Kind::Skills) {
        observer(Event::Notice(Notice::BeyondSkills(reasons)));
    }

    // A full disk shows itself now, and not after the work is done.
    checkout.commit(&knowledge, &sightings)?;
    let mut learned = Vec::new();
    let mut save = |knowledge: &Knowledge| {
        learned.extend(checkout.commit(knowledge, &[])?.changes.learned);
        Ok::<_, Error>(Instant::now())
    };
    let mut last_saved = Ok(Instant::now());
    let budget = Budget::new(settings.limits.clone());
    let report = &mut |progress, knowledge: &Knowledge| {
        if last_saved.as_ref().is_ok_and(|then| then.elapsed() >= CHECKPOINT_INTERVAL) {
            last_saved = save(knowledge);
        }
        observer(Event::Progress(progress));
    };
    planning::learn(&domain, &examples, &mut knowledge, settings.options(true), &budget, report);
    last_saved?;
    save(&knowledge)?;

    Ok(Learned {
        status: skipped.first().map_or(Status::Done, Error::status),
        problems: sightings.len(),
        plans: lessons.iter().filter(|lesson| lesson.plan.is_some()).count(),
        remembered: remembered.len(),
        skipped,
        learned,
        holds: checkout.store.read(census)?,
        stopped: budget.stop(),
        work: budget.work(),
        seconds: started.elapsed().as_secs_f64(),
    })
}

/// The given files, read and checked.
#[derive(Default)]
struct Course {
    /// One for each plan, and one for each problem that has none.
    lessons: Vec<Lesson>,
    /// One for each problem.
    sightings: Vec<Sighting>,
    skipped: Vec<Error>,
}

fn read_course(
    domain: &Domain,
    inputs: &Inputs,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Course, Error> {
    let total = inputs.problems.len();
    let mut course = Course::default();
    for (done, (input, plans)) in inputs.problems.iter().zip(pair_plans(inputs)?).enumerate() {
        if let Some(stop) = settings.limits.reached() {
            return Err(Error::Stopped { subject: input.name(), stop });
        }
        observer(Event::Progress(Progress { stage: "reading", done, total }));
        match read_lessons(domain, input, &plans, observer) {
            Ok((lessons, sighting)) => {
                course.lessons.extend(lessons);
                course.sightings.push(sighting);
            }
            Err(error) => course.skipped.push(error),
        }
    }
    // If nothing is left, the first failure is the call's own.
    let fatal = course.lessons.is_empty().then(|| match course.skipped.is_empty() {
        true => Error::NoProblem,
        false => course.skipped.remove(0),
    });
    course.skipped.iter().for_each(|error| observer(Event::Skipped(error)));
    fatal.map_or(Ok(course), Err)
}

fn read_lessons(
    domain: &Domain,
    input: &Input,
    plans: &[&Input],
    observer: &mut Observer,
) -> Result<(Vec<Lesson>, Sighting), Error> {
    let (problem, sighting) = read_problem(domain, input, observer)?;
    if plans.is_empty() {
        return Ok((vec![Lesson { origin: input.file_name(), problem, plan: None }], sighting));
    }
    let lesson = |plan_input: &&Input| {
        let (plan, _) = read_valid_plan(domain, (&problem, input), plan_input)?;
        Ok(Lesson { origin: plan_input.file_name(), problem: problem.clone(), plan: Some(plan) })
    };
    Ok((plans.iter().map(lesson).collect::<Result<_, Error>>()?, sighting))
}

/// The plans of each problem: those with its stem, or all that were named if it is the only one.
fn pair_plans(inputs: &Inputs) -> Result<Vec<Vec<&Input>>, Error> {
    let mut by_stem: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (position, problem) in inputs.problems.iter().enumerate() {
        by_stem.entry(problem.stem()).or_default().push(position);
        by_stem.entry(problem.file_name().into()).or_default().push(position);
    }
    let partner = |plan: &Input| {
        let namesakes = by_stem.get(&plan.stem())?.iter().copied().dedup();
        let is_beside = |&at: &usize| inputs.problems[at].path().parent() == plan.path().parent();
        namesakes.clone().find(is_beside).or_else(|| namesakes.exactly_one().ok())
    };
    let mut paired = vec![Vec::new(); inputs.problems.len()];
    for plan in &inputs.plans {
        let position = partner(plan).or((paired.len() == 1).then_some(0));
        paired[position.ok_or_else(|| Error::UnpairedPlan { plan: plan.name() })?].push(plan);
    }
    for plan in &inputs.plans_nearby {
        if let Some(position) = partner(plan) {
            paired[position].push(plan);
        }
    }
    Ok(paired)
}
