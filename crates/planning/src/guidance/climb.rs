//! Hill climbing: a change to the guidance is kept if the samples are solved better with it. Greedy
//! search is erratic, and among many candidates some are lucky. So every second sample has no say
//! in choosing a change, and only confirms it.

use itertools::{Itertools, chain};
use utility::{Budget, Record};

use super::sample::{Sample, Trial};
use super::{Guidance, Records, Taught};
use crate::{Kinds, Knowledge, Standing};

/// How many times better an addition must make the samples, on average.
const ADDITION_GAIN: f64 = 1.15;

/// The same for the whole against plain search, which runs beside it and takes half of the work.
const PAYING_GAIN: f64 = 2.0;

/// The best guidance so far, and its trial on each sample.
pub struct Climb<'a, 'b> {
    samples: &'a [Sample<'b>],
    budget: &'a Budget,
    guidance: Guidance,
    trials: Vec<Trial>,
}

impl<'a, 'b> Climb<'a, 'b> {
    pub fn new(samples: &'a [Sample<'b>], budget: &'a Budget) -> Self {
        let trials = samples.iter().map(|sample| sample.plain.clone()).collect();
        Self { samples, budget, guidance: Guidance::default(), trials }
    }

    /// The samples that choose, and those that confirm, each from cheap to dear.
    fn halves(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|first| (first..self.samples.len()).step_by(2).collect())
    }

    /// Adopts `guidance` if it is `factor` times better on one half and no worse on the other.
    pub fn attempt(&mut self, guidance: Guidance, factor: f64) {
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

    pub fn add(&mut self, more: &Guidance) {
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
    pub fn thin_out(&mut self) {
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
    pub fn retain_in(self, knowledge: &mut Knowledge, kinds: Kinds) {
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
