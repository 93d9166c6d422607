//! Markovitch & Scott's experiment with FUNES: learn 3,000 macros, then forget them all, and
//! measure the search on the way up and on the way down.

mod maze;
mod solver;

use fastrand::Rng;
use itertools::Itertools;
use planning::macros::Acquisition;
use utility::{Budget, Inquiry, Policy, Request, forget};
use web::{Axis, Chart, Scale, Series};

use self::maze::{Errand, Maze};
use self::solver::{Funes, Learning, Run, Stops, Table, learn, solve};
use crate::{Claim, Findings};

/// Each seed has a maze and problems of its own.
const SEEDS: u64 = 10;

/// The numbers of macros at which search is measured. The paper also stops at 3,000.
const SIZES: [usize; 10] = [0, 100, 250, 500, 750, 1_000, 1_500, 2_000, 2_500, 3_000];
const LEARNED: usize = SIZES[SIZES.len() - 1];

/// The problems that search is measured on, and the others that a policy may choose by.
const TEST_PROBLEMS: usize = 200;
const SAMPLE_PROBLEMS: usize = 600;

/// The work that a policy may spend on choosing, for each seed.
const POLICY_FUEL: u64 = 300_000_000;

/// How many times learning must cut the search, and by how much swamping must raise it again.
const LEAST_GAIN: f64 = 2.5;
const LEAST_SWAMPING: f64 = 0.15;

/// The mean search for a test problem, at each of the [`SIZES`].
#[derive(Clone, Copy, Default)]
struct Curve {
    generated: [f64; SIZES.len()],
    expanded: [f64; SIZES.len()],
}

/// The mean over the seeds of the curve on which macros come in the order of learning, or else
/// are the last that `policy` would forget.
fn curve(learning: Learning, policy: Option<Policy>) -> Curve {
    let mut curve = Curve::default();
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let maze = Maze::random(random);
        let [tests, samples] = [TEST_PROBLEMS, SAMPLE_PROBLEMS]
            .map(|count| (0..count).map(|_| maze.errand(random)).collect_vec());
        let runs = learn(&maze, learning, LEARNED, random);
        let order = policy
            .map_or_else(|| (0..LEARNED).collect(), |it| kept_longest(&runs, &samples, it, seed));
        for (point, size) in SIZES.into_iter().enumerate() {
            let table: Table = order[..size].iter().sorted().map(|&item| &runs[item]).collect();
            for &errand in &tests {
                let counts = solve(errand, &table, &Budget::default()).counts;
                let searches = (SEEDS as usize * TEST_PROBLEMS) as f64;
                curve.generated[point] += counts.generated as f64 / searches;
                curve.expanded[point] += counts.expanded as f64 / searches;
            }
        }
    }
    curve
}

/// All macros, those that `policy` gives up last first.
fn kept_longest(runs: &[Run], samples: &[Errand], policy: Policy, seed: u64) -> Vec<usize> {
    let request = Request { policy, keep: Some(0), force: true };
    let inquiry = Inquiry { seed, fuel: POLICY_FUEL, ..Inquiry::default() };
    let mut funes = Funes::new(runs, samples);
    let forgetting = forget(&mut funes, request, inquiry, &Budget::default(), &mut |_| ());
    let removals = forgetting.expect("every errand in a maze can be run").removals;
    removals.iter().rev().map(|removal| removal.item).collect()
}

pub fn run() -> Findings {
    let standard = Learning(Acquisition::ToGoal, Stops::Visited);
    let learning = curve(standard, None);
    let random = curve(standard, Some(Policy::Random));
    let ours = Policy::ALL.into_iter().filter(|&policy| policy != Policy::Random);
    let ours = ours.map(|it| (it.name(), curve(standard, Some(it)).generated)).collect_vec();

    print_head("States generated");
    print_row("Learning", &learning.generated);
    print_row("Forgetting: random", &random.generated);
    ours.iter().for_each(|(name, costs)| print_row(&format!("Forgetting: {name}"), costs));

    println!();
    print_head("Variants");
    for (name, variant) in [
        ("From every cell", Learning(Acquisition::ToGoal, Stops::EveryCell)),
        ("All sub-sequences", Learning(Acquisition::All, Stops::Visited)),
        ("Selective", Learning(Acquisition::Selective, Stops::Visited)),
    ] {
        print_row(&format!("{name}, learning"), &curve(variant, None).generated);
        print_row(&format!("{name}, random"), &curve(variant, Some(Policy::Random)).generated);
    }
    print_row("Expansions, learning", &learning.expanded);
    print_row("Expansions, random", &random.expanded);

    let (learned, forgotten) = (lowest(&learning.generated), lowest(&random.generated));
    let by_lowest = ours.iter().min_by(|a, b| lowest(&a.1).total_cmp(&lowest(&b.1)));
    let (name, best) = by_lowest.expect("there is more than one policy");
    let verb = if lowest(best) < forgotten { "beats" } else { "does not beat" };
    println!(
        "\nOur best policy, {name}, {verb} random: {:.1} against {forgotten:.1}.",
        lowest(best)
    );

    let (gain, swamping) = (gain(&learning.generated), swamping(&learning.generated));
    let claims = vec![
        Claim {
            text: format!("learning gains at least {LEAST_GAIN} times ({gain:.2})"),
            holds: gain >= LEAST_GAIN,
        },
        Claim {
            text: format!("it then swamps by {} ({})", percent(LEAST_SWAMPING), percent(swamping)),
            holds: swamping >= LEAST_SWAMPING,
        },
        Claim {
            text: format!(
                "random forgetting beats the best of learning ({forgotten:.1} against {learned:.1})"
            ),
            holds: forgotten < learned,
        },
    ];
    let line = |name: &str, costs: &[f64]| {
        Series::line(name, SIZES.iter().zip(costs).map(|(&size, &cost)| (size as f64, cost)))
    };
    let chart = Chart {
        x: Axis::new("macros", Scale::Linear),
        y: Axis::new("states generated", Scale::Linear),
        series: vec![
            line("learning", &learning.generated),
            line("forgetting: random", &random.generated),
            line(&format!("forgetting: {name}"), best),
        ],
    };
    Findings { figure: ("funes.svg", chart), claims }
}

fn lowest(costs: &[f64]) -> f64 {
    costs.iter().copied().fold(f64::INFINITY, f64::min)
}

/// How many times cheaper the best point is than search without macros.
fn gain(costs: &[f64]) -> f64 {
    costs[0] / lowest(costs)
}

/// The share by which search with all macros is dearer than at the best point.
fn swamping(costs: &[f64]) -> f64 {
    costs[costs.len() - 1] / lowest(costs) - 1.0
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn print_head(title: &str) {
    println!("| {title:27} | {:5} |  Gain | Swamping |", SIZES.iter().format(" | "));
    println!("|{}|{}---------:|", "-".repeat(29), "------:|".repeat(SIZES.len() + 1));
}

fn print_row(name: &str, costs: &[f64]) {
    let (gain, swamping) = (gain(costs), percent(swamping(costs)));
    println!("| {name:27} | {:5.1} | {gain:5.2} | {swamping:>8} |", costs.iter().format(" | "));
}
