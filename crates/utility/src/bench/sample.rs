//! Which problems can be afforded, and how much work a trial of each may take.

use fastrand::Rng;

use super::Bench;
use crate::Inquiry;
use crate::run::{Run, Score};

/// A job solves its sample dozens of times, so one run is allowed this part of the fuel.
const RUNS: u64 = 40;

/// With all the knowledge the sample may take this part of a run's allowance, since runs with
/// less of it take longer.
const HEADROOM: u64 = 3;

/// A problem is dear if it alone takes more than this part of a run's allowance.
const DEAR: u64 = 20;

/// Fewer problems say too little, so this many are measured however dear they are.
const SMALL_SAMPLE: usize = 6;

/// The share of the fuel for the first trials.
const FIRST_TRIALS: f64 = 1.0 / 4.0;

/// A trial is capped at a multiple of the work that its problem takes with all the knowledge. The
/// multiple is the greatest in this range with which a run of failures keeps to its allowance.
const CAP_MULTIPLES: (u64, u64) = (4, 200);

/// Lucky problems take next to no work. Their caps are reckoned from this much.
const LEAST_WORK: u64 = 50_000;

/// A failure is charged this multiple of the worst answer to any problem.
const FAILURE_LOSS: f64 = 2.0;

/// Problems in random order, solved with all the knowledge.
pub struct Sample {
    /// Those that can be solved again and again.
    pub cheap: Run,
    /// The others.
    pub dear: Run,
}

/// The work of one run, and the cap on a problem's first trial.
pub fn allowance(inquiry: Inquiry) -> u64 {
    inquiry.fuel / RUNS
}

impl Bench<'_> {
    /// Draws the sample and sets its caps. Nothing comes of it if no problem could be measured.
    pub fn sample(&mut self) -> Option<Sample> {
        let (items, allowance) = (self.inventory.select(|_| true), allowance(self.inquiry));
        let mut scores = self.stage("solving", FIRST_TRIALS, |bench| bench.first_trials(&items));
        let mut works: Vec<_> = scores.iter().map(|score| score.spent).collect();
        works.sort_unstable();
        let bound = *works.get(SMALL_SAMPLE - 1).or(works.last())?.max(&(allowance / DEAR));
        let is_cheap = |score: &Score| score.spent <= bound;

        let basis = |score: &Score| score.spent.max(LEAST_WORK);
        let total: u64 = scores.iter().filter(|score| is_cheap(score)).map(basis).sum();
        let multiple = (allowance / total).clamp(CAP_MULTIPLES.0, CAP_MULTIPLES.1);
        let solved = scores.iter().filter(|score| score.trial.is_solved);
        self.failure_loss = solved.map(|score| score.loss * FAILURE_LOSS).fold(1.0, f64::max);
        for score in &mut scores {
            if !self.is_capped(score) {
                let multiple = if is_cheap(score) { multiple } else { CAP_MULTIPLES.0 };
                self.caps[score.problem] = basis(score) * multiple;
            }
            self.charge(score);
        }
        let (cheap, dear) = scores.into_iter().partition(is_cheap);
        Some(Sample { cheap: self.run_of(&items, cheap), dear: self.run_of(&items, dear) })
    }

    fn first_trials(&mut self, items: &[usize]) -> Vec<Score> {
        let mut problems: Vec<_> = (0..self.inventory.problems).collect();
        Rng::with_seed(self.inquiry.seed).shuffle(&mut problems);
        let (retrieval, allowance) = (self.inventory.retrieval, allowance(self.inquiry));
        let (mut scores, mut total) = (Vec::new(), 0);
        self.adopt(items, retrieval);
        for (done, &problem) in problems.iter().enumerate() {
            if scores.len() >= SMALL_SAMPLE && total > allowance / HEADROOM {
                break;
            }
            self.report(done, problems.len());
            let Some(score) = self.trial(problem) else { break };
            if self.is_capped(&score) {
                self.adopt(&[], retrieval);
                let is_hopeless = self.trial(problem).is_none_or(|bare| !bare.trial.is_solved);
                self.adopt(items, retrieval);
                if is_hopeless {
                    self.hopeless += 1;
                    continue;
                }
            }
            total += score.spent.min(allowance / DEAR);
            scores.push(score);
        }
        scores
    }
}
