//! Francis & Ram's comparison: the unguided, control-rule and case-based solvers on the same
//! problems, while their libraries grow until retrieval swamps the search that they save.

mod curve;
mod report;
mod solvers;
mod trials;
mod tunnel;

use clap::{Args, value_parser};
use itertools::Itertools;
use pddl::{Domain, Problem};
use utility::{Budget, Inquiry, Retrieval, audit};

use self::curve::Curve;
use self::solvers::{Cases, ControlRules, Learner};
use self::trials::Trials;
use self::tunnel::Kinds;
use crate::{Claim, Findings};

/// How far a predicted crossing may be from the measured one, as a factor.
const MOST_ERROR: f64 = 2.0;

/// What may be varied from the command line.
#[derive(Args, Clone, Copy)]
pub struct Options {
    /// Seeds the problems
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many items `audit` predicts from: the first that were learned
    #[arg(long, default_value_t = 64, value_parser = value_parser!(u16).range(1..))]
    small_memory: u16,
}

/// How large a run is.
struct Scale {
    kinds: Kinds,
    /// How many problems are learned from, how many `audit` sees, and how many are measured on.
    /// No problem is in two of these sets.
    lessons: usize,
    samples: usize,
    tests: usize,
}

/// Few kinds of tool let the first rules do most of the good. Many kinds of fault keep new ones
/// coming until they swamp.
const FULL: Scale =
    Scale { kinds: Kinds { tools: 4, faults: 128 }, lessons: 1024, samples: 24, tests: 48 };

/// The smallest library that is measured. Each of the others is twice the last.
const FIRST_SIZE: usize = 8;

/// A third of the default. It still covers every sample problem, and keeps the run short.
const AUDIT_FUEL: u64 = 1_000_000_000;

/// One learner with one way of retrieving.
struct Growth {
    /// What its items are called.
    name: &'static str,
    retrieval: Retrieval,
    curve: Curve,
    /// The crossing that `audit` predicts, if it predicts one.
    predicted: Option<f64>,
}

impl Growth {
    fn label(&self) -> String {
        let retrieval = if self.retrieval == Retrieval::Serial { "serial" } else { "indexed" };
        format!("{}s, {retrieval}", self.name)
    }

    /// The factor between the predicted crossing and the measured one, if there are both.
    fn error(&self) -> Option<f64> {
        let ratio = self.predicted? / self.curve.crossing()?.size;
        Some(ratio.max(ratio.recip()))
    }

    /// The work of one retrieval at the crossing: the most that the solver tolerates.
    fn tolerance(&self) -> Option<f64> {
        self.curve.crossing().map(|it| it.retrieval / it.lookups)
    }
}

pub fn run(options: Options) -> Findings {
    let growths = compare(&FULL, options);
    report::print(&growths, options.small_memory);
    Findings { figure: ("swamping.svg", report::chart(&growths)), claims: claims(&growths) }
}

/// Rules and then cases, each with serial and then with indexed retrieval.
fn compare(scale: &Scale, Options { seed, small_memory }: Options) -> [Growth; 4] {
    let domain = &tunnel::domain(scale.kinds);
    let mut stream = tunnel::problems(domain, scale.kinds, seed);
    let [tests, samples, lessons] = [scale.tests, scale.samples, scale.lessons]
        .map(|count| stream.by_ref().take(count).collect_vec());
    let cases = Cases::learn(domain, &lessons);
    let rules = ControlRules::learn(domain, &lessons, &cases);
    let setting =
        Setting { domain, samples: &samples, tests: &tests, small_memory: small_memory.into() };
    let ([a, b], [c, d]) = (setting.grow::<ControlRules>(&rules), setting.grow::<Cases>(&cases));
    [a, b, c, d]
}

struct Setting<'a> {
    domain: &'a Domain,
    samples: &'a [Problem],
    tests: &'a [Problem],
    small_memory: usize,
}

impl Setting<'_> {
    /// Audits the first few of the `learned` items, and measures the growth of them all.
    fn grow<L: Learner>(&self, learned: &[L::Item]) -> [Growth; 2] {
        let small = &learned[..self.small_memory.min(learned.len())];
        let mut trials = Trials::<L>::new(self.domain, self.samples, small);
        let inquiry = Inquiry { fuel: AUDIT_FUEL, ..Inquiry::default() };
        let audit = audit(&mut trials, inquiry, &Budget::default(), &mut |_| ());
        let audit = audit.expect("every problem can be solved");
        let thresholds = &audit.libraries[0].thresholds;

        let doubling = std::iter::successors(Some(FIRST_SIZE), |size| Some(size * 2));
        let between = doubling.take_while(|&size| size < learned.len());
        let sizes = itertools::chain!([0], between, [learned.len()]).collect_vec();
        let mut trials = Trials::<L>::new(self.domain, self.tests, learned);
        [Retrieval::Serial, Retrieval::Indexed].map(|retrieval| {
            let threshold = thresholds.iter().find(|it| it.retrieval == retrieval);
            let predicted = threshold.expect("the audit has fuel for both retrievals").swamps_at;
            Growth {
                name: L::LIBRARY.name,
                retrieval,
                curve: Curve::measure(&mut trials, &sizes, retrieval),
                predicted: predicted.map(|size| size as f64),
            }
        })
    }
}

/// Serial retrieval must cross, or the run has shown nothing. Indexed retrieval need not.
fn claims(growths: &[Growth; 4]) -> Vec<Claim> {
    let is_due = |it: &&Growth| it.retrieval == Retrieval::Serial || it.curve.crossing().is_some();
    let prediction = |it: &Growth| Claim {
        text: format!(
            "for {}, the predicted crossing is within a factor of {MOST_ERROR} ({})",
            it.label(),
            report::cell(it.error(), 2),
        ),
        holds: it.error().is_some_and(|error| error <= MOST_ERROR),
    };
    let [rules, _, cases, _] = growths.each_ref().map(Growth::tolerance);
    let tolerance = Claim {
        text: format!(
            "cases tolerate a dearer retrieval than rules ({} units against {})",
            report::cell(cases, 0),
            report::cell(rules, 0),
        ),
        holds: cases.zip(rules).is_some_and(|(cases, rules)| cases > rules),
    };
    growths.iter().filter(is_due).map(prediction).chain([tolerance]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_tiny_run_knowledge_pays_and_an_index_makes_retrieval_cheaper() {
        let kinds = Kinds { tools: 2, faults: 8 };
        let scale = Scale { kinds, lessons: 48, samples: 2, tests: 6 };
        let growths = compare(&scale, Options { seed: 0, small_memory: 8 });
        let unguided = growths[0].curve.unguided();
        for Growth { curve, .. } in &growths {
            assert_eq!(curve.unguided(), unguided);
            assert!(curve.best().work < unguided, "{curve:?}");
        }
        let [rules, indexed_rules, cases, indexed_cases] = growths.map(|it| it.curve.last());
        assert!(indexed_rules.retrieval < rules.retrieval);
        assert!(indexed_cases.retrieval < cases.retrieval);
        // An index changes what matching rules costs, and not the search.
        assert!((rules.search() - indexed_rules.search()).abs() < 1e-6);
    }
}
