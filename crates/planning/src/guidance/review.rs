//! Measures which macros and search rules pay, and makes those the active ones.
//!
//! It climbs: a change to the guidance is kept if the samples are solved better with it. Greedy
//! search is erratic, and among many candidates some are lucky. So every second sample has no say
//! in choosing a change, and only confirms it.

use itertools::{Itertools, chain, interleave};
use pddl::Domain;
use utility::{Budget, Record};

use super::sample::{Sample, Trial, survey};
use super::{Guidance, Records, Taught, learn_from};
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

/// How many times better an addition must make the samples, on average.
const ADDITION_GAIN: f64 = 1.15;

/// The same for the whole against plain search, which runs beside it and takes half of the work.
const PAYING_GAIN: f64 = 1.7;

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
    (kinds.contains(Kind::Macros) || kinds.contains(Kind::Rules))
        && (!kinds.contains(Kind::Skills) || (settled as f64) < SETTLED_SHARE * problems as f64)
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

/// The best guidance so far, and its trial on each sample.
struct Climb<'a, 'b> {
    samples: &'a [Sample<'b>],
    budget: &'a Budget,
    guidance: Guidance,
    trials: Vec<Trial>,
}

impl<'a, 'b> Climb<'a, 'b> {
    fn new(samples: &'a [Sample<'b>], budget: &'a Budget) -> Self {
        let trials = samples.iter().map(|sample| sample.plain.clone()).collect();
        Self { samples, budget, guidance: Guidance::default(), trials }
    }

    /// The samples that choose, and those that confirm, each from cheap to dear.
    fn halves(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|first| (first..self.samples.len()).step_by(2).collect())
    }

    /// Adopts `guidance` if it is `factor` times better on one half and no worse on the other.
    fn attempt(&mut self, guidance: Guidance, factor: f64) {
        if guidance == self.guidance {
            return;
        }
        let mut trials = self.trials.clone();
        for (half, least) in self.halves().into_iter().zip([factor.ln(), 0.0]) {
            let mut gain = 0.0;
            for (done, &place) in half.iter().enumerate() {
                let (sample, rival) = (&self.samples[place], &self.trials[place]);
                trials[place] = sample.trial(&guidance, rival, self.budget);
                gain += sample.gain(&trials[place], rival);
                // Most candidates are bad, and show it on the cheap samples.
                if self.budget.is_spent() || (done > 0 && gain < least) {
                    return;
                }
            }
            if gain < least * half.len() as f64 {
                return;
            }
        }
        (self.guidance, self.trials) = (guidance, trials);
    }

    fn add(&mut self, more: &Guidance) {
        fn extend<T: Taught>(items: &mut Vec<T>, more: &[T]) {
            let news = more.iter().filter(|new| !items.iter().any(|old| old.is_same(new)));
            items.extend(news.cloned().collect_vec());
        }
        let mut guidance = self.guidance.clone();
        extend(&mut guidance.macros, &more.macros);
        extend(&mut guidance.rules, &more.rules);
        self.attempt(guidance, ADDITION_GAIN);
    }

    /// Tries to do without the items that were never used, then without each of the others.
    fn thin_out(&mut self) {
        fn used<T: Clone>(items: &[T], records: &[Record]) -> Vec<T> {
            items.iter().zip(records).filter(|it| it.1.used > 0).map(|it| it.0.clone()).collect()
        }
        let (Guidance { macros, rules }, totals) = (&self.guidance, self.totals());
        let (macros, rules) = (used(macros, &totals.macros), used(rules, &totals.rules));
        self.attempt(Guidance { macros, rules }, 1.0);
        for place in (0..self.guidance.rules.len() + self.guidance.macros.len()).rev() {
            let mut fewer = self.guidance.clone();
            match place.checked_sub(fewer.rules.len()) {
                Some(place) => drop(fewer.macros.remove(place)),
                None => drop(fewer.rules.remove(place)),
            }
            self.attempt(fewer, 1.0);
        }
    }

    /// Each item's record over all samples.
    fn totals(&self) -> Records {
        let blank = |count| vec![Record::default(); count];
        let (mut macros, mut rules) =
            (blank(self.guidance.macros.len()), blank(self.guidance.rules.len()));
        for Trial { records, .. } in &self.trials {
            let pairs =
                chain(macros.iter_mut().zip(&records.macros), rules.iter_mut().zip(&records.rules));
            pairs.for_each(|(total, &record)| *total += record);
        }
        Records { macros, rules }
    }

    fn pays(&self) -> bool {
        self.halves().iter().all(|half| {
            let gain =
                |&it: &usize| self.samples[it].gain(&self.trials[it], &self.samples[it].plain);
            half.iter().map(gain).sum::<f64>() >= PAYING_GAIN.ln() * half.len() as f64
        })
    }

    /// Makes the guidance active if it pays, and puts all else in reserve. The items save together,
    /// so each is credited with an equal part.
    fn retain_in(self, knowledge: &mut Knowledge, kinds: Kinds) {
        let (mut work, mut steps) = (0, 0);
        for (Sample { plain, .. }, trial) in self.samples.iter().zip(&self.trials) {
            work += plain.work as i64 - trial.work as i64;
            steps += plain.steps.zip(trial.steps).map_or(0, |(old, new)| old as i64 - new as i64);
        }
        let totals = self.totals();
        let Guidance { macros, rules } =
            if self.pays() { self.guidance } else { Guidance::default() };
        let parts = (macros.len() + rules.len()).max(1) as i64;
        let credit = |record: Record| Record {
            saved_work: work / parts + record.match_cost,
            saved_steps: steps / parts,
            ..record
        };
        activate(macros.iter().zip(totals.macros.into_iter().map(credit)), knowledge, kinds);
        activate(rules.iter().zip(totals.rules.into_iter().map(credit)), knowledge, kinds);
    }
}

fn activate<'a, T: Taught>(
    chosen: impl Iterator<Item = (&'a T, Record)>,
    knowledge: &mut Knowledge,
    kinds: Kinds,
) {
    for item in T::list_mut(knowledge).iter_mut().filter(|_| kinds.contains(T::KIND)) {
        item.standing = item.standing.max(Standing::Reserve);
    }
    for (content, record) in chosen {
        let item = content.item(knowledge, "the plans that search found on one map");
        if item.standing != Standing::Retired {
            item.standing = Standing::Active;
            item.record += record;
        }
    }
}
