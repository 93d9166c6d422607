//! Measures which macros and search rules pay, and makes those the active ones.

use itertools::{Itertools, chain, interleave};
use pddl::Domain;
use utility::Budget;

use super::climb::Climb;
use super::sample::{Sample, survey};
use super::{Guidance, Taught, learn_from};
use crate::macros::{Map, ground_macros};
use crate::race::{Brief, shorten};
use crate::search::Trace;
use crate::search_rules::Verdict;
use crate::{Content, Example, Kind, Kinds, Knowledge, Macro, Options, Progress};
use crate::{SearchRule, Solver, Standing};

/// The work of surveying the problems, of trying additions, and of trying removals.
const SURVEY_FUEL: u64 = 100_000_000;
const ADDING_FUEL: u64 = 250_000_000;
const REMOVING_FUEL: u64 = 60_000_000;

/// The work of learning from one solution.
const LESSON_FUEL: u64 = 1_500_000;

/// Trials run on the problems that were dearest for plain search. Fewer would prove nothing.
const FEWEST_SAMPLES: usize = 4;
const MOST_SAMPLES: usize = 10;

/// How many reserve items of each kind are tried.
const CANDIDATES: usize = 32;

/// Search has a say unless other solvers win at least this share of the problems.
const SETTLED_SHARE: f64 = 0.95;

/// Learns from `examples`, which go from small to large, and measures on them.
pub fn review(
    domain: &Domain,
    examples: &[Example],
    knowledge: &mut Knowledge,
    options: Options,
    budget: &Budget,
    report: &mut dyn FnMut(Progress, &Knowledge),
) {
    let kinds = options.kinds;
    if !is_called_for(knowledge, kinds) || options.is_closed_book {
        return;
    }
    let mut samples = budget.within(SURVEY_FUEL, || survey(domain, examples, budget));
    samples.sort_by_key(|sample| (!sample.is_trivial(), sample.plain.work));
    let mut traces = Vec::new();
    for sample in &samples {
        let mut trace = trace(sample, options, budget);
        if let Some(trace) = &mut trace {
            learn_from(trace, sample.source, knowledge, options, (LESSON_FUEL, budget));
        }
        traces.push(trace);
    }
    let telling = samples.iter().filter(|sample| !sample.is_trivial()).count();
    if telling < FEWEST_SAMPLES {
        return;
    }

    // A ground macro would flatter itself on the problem that it came from.
    let teachers = samples.len() - telling.min(MOST_SAMPLES);
    let samples = &samples[teachers..];
    let mut candidates = candidates(knowledge, kinds);
    if kinds.contains(Kind::Macros) {
        candidates.insert(0, of_shared_maps(&mut traces[..teachers], samples, budget));
    }
    let mut climb = Climb::new(samples, budget);
    climb.attempt(Guidance::active(knowledge, kinds), 1.0);
    if budget.is_spent() {
        return;
    }
    budget.within(ADDING_FUEL, || {
        for (done, more) in candidates.iter().enumerate().take_while(|_| !budget.is_spent()) {
            report(
                Progress { stage: "measuring search", done, total: candidates.len() },
                knowledge,
            );
            climb.add(more);
        }
    });
    budget.within(REMOVING_FUEL, || climb.thin_out());
    climb.retain_in(knowledge, kinds);
}

fn is_called_for(knowledge: &Knowledge, kinds: Kinds) -> bool {
    let portfolio = &knowledge.portfolio;
    let problems = Solver::ALL.map(|it| portfolio[it].tried).into_iter().max().unwrap_or(0);
    let settled = portfolio[Solver::Skills].won + portfolio[Solver::Cases].won;
    // The first problem or two of a stream go to search before there are any skills.
    let is_unsettled = problems - settled >= FEWEST_SAMPLES as i64
        && (settled as f64) < SETTLED_SHARE * problems as f64;
    (kinds.contains(Kind::Macros) || kinds.contains(Kind::Rules))
        && (!kinds.contains(Kind::Skills) || is_unsettled)
}

fn trace<'a>(sample: &Sample<'a>, options: Options, budget: &Budget) -> Option<Trace<'a>> {
    let Sample { source, grounding, plan, .. } = sample;
    let brief =
        Brief { domain: grounding.domain, problem: grounding.problem, source, options, budget };
    let plan = budget.within(LESSON_FUEL, || plan.clone().map(|plan| shorten(brief, plan)))?;
    Trace::new(grounding, &plan, budget)
}

/// The additions to try: the rejections together, since a dead end that is closed off may only
/// lead to the next, then single items, the most often taught first.
fn candidates(knowledge: &Knowledge, kinds: Kinds) -> Vec<Guidance> {
    let rules = || SearchRule::ranked(knowledge, kinds, Standing::Reserve).cloned();
    let macros = Macro::ranked(knowledge, kinds, Standing::Reserve).cloned();
    let (rejections, others): (Vec<_>, Vec<_>) =
        rules().partition(|rule| rule.verdict == Verdict::Reject);
    let of_rules = |rules| Guidance { rules, ..Guidance::default() };
    let of_macros = |macros| Guidance { macros, ..Guidance::default() };
    let together = of_rules(rejections.iter().take(CANDIDATES / 2).cloned().collect());
    let rules = interleave(rejections, others).take(CANDIDATES).map(|it| of_rules(vec![it]));
    let macros = macros.take(CANDIDATES).map(|it| of_macros(vec![it]));
    chain([together], interleave(rules, macros)).collect()
}

/// The ground macros that the `teachers` have for the maps of the `samples`.
fn of_shared_maps(teachers: &mut [Option<Trace>], samples: &[Sample], budget: &Budget) -> Guidance {
    let maps = samples.iter().map(|it| Map::of(it.grounding.domain, it.grounding.problem));
    let mut by_map =
        teachers.iter_mut().flatten().into_group_map_by(|it| Map::of(it.domain, it.problem));
    let macros =
        maps.filter_map(|map| Some((map, by_map.remove(&map)?))).flat_map(|(map, traces)| {
            let fuel = LESSON_FUEL * traces.len() as u64;
            let macros = budget.within(fuel, || ground_macros(map, traces.into_iter(), budget));
            macros.into_iter().take(Macro::ATTENTION)
        });
    Guidance { macros: macros.collect(), ..Guidance::default() }
}
