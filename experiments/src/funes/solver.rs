//! FUNES itself: the product's search and macro learner in a maze, as a reasoner that can forget.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use planning::macros::{self, Acquisition, MacroLearner, MacroTable, WithMacros};
use planning::search::{Counts, Mode, Outcome, Queues, Search};
use utility::{Budget, Cadence, Inventory, Item, Library, Lookups, Reasoner, Record};
use utility::{Retrieval, Trial};

use super::maze::{Cell, Errand, Maze, distance, straighten};

pub type Run = macros::Run<Cell, Cell>;
pub type Table<'a> = MacroTable<'a, Cell, Cell>;

/// How a solution is cut into macros.
#[derive(Clone, Copy)]
pub struct Learning(pub Acquisition, pub Stops);

/// The states of a solution, at which its macros may start and end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stops {
    /// Those that the search visited. As in the paper, a macro is one transition like any other.
    Visited,
    /// Also those that its macros passed through.
    EveryCell,
}

/// How one search went. Macros are known by their numbers in the table.
pub struct Attempt {
    pub counts: Counts,
    /// The single moves of each move of the solution, unless the budget was spent first.
    legs: Option<Vec<Vec<Cell>>>,
    offered: Vec<usize>,
    used: Vec<usize>,
}

/// Greedy best-first search, with the macros of `table` tried before single moves.
pub fn solve(errand: Errand, table: &Table, budget: &Budget) -> Attempt {
    let mut search = Search::new(WithMacros::new(errand, table), errand.start, Mode::Eager)
        .guided_by(|&cell: &Cell| Some(distance(cell, errand.goal)), Queues::Plain);
    let path = match search.advance(budget) {
        Outcome::Solved(path) => Some(path),
        Outcome::Exhausted | Outcome::Paused => None,
    };
    let space = search.space();
    Attempt {
        counts: search.counts(),
        legs: path.as_ref().map(|path| space.legs(path)),
        offered: space.macros_offered().to_vec(),
        used: space.macros_on(&path.unwrap_or_default()).collect(),
    }
}

/// The learning phase: solves random problems with what it knows, until it knows `count` macros.
pub fn learn(
    maze: &Maze,
    Learning(acquisition, stops): Learning,
    count: usize,
    random: &mut Rng,
) -> Vec<Run> {
    let (mut learner, budget) = (MacroLearner::new(acquisition, usize::MAX), Budget::default());
    let (mut runs, mut known) = (Vec::new(), HashSet::new());
    while runs.len() < count {
        let mut errand = maze.errand(random);
        let Errand { start, goal, .. } = errand;
        let mut legs = solve(errand, &runs.iter().collect(), &budget).legs.unwrap_or_default();
        if stops == Stops::EveryCell {
            legs = straighten(start, &legs.concat()).into_iter().map(|cell| vec![cell]).collect();
        }
        let news = learner.learn_runs(&mut errand, start, &legs, |&it| distance(it, goal), &budget);
        let news =
            news.into_iter().map(|run| Run { moves: straighten(run.from, &run.moves), ..run });
        runs.extend(news.filter(|run| run.moves.len() > 1 && known.insert(run.clone())));
    }
    runs.truncate(count);
    runs
}

/// Macros, and sample problems to choose among them by. Its unit of work is a state generated.
pub struct Funes<'a> {
    runs: &'a [Run],
    errands: &'a [Errand<'a>],
    adopted: Vec<usize>,
    table: Table<'a>,
}

impl<'a> Funes<'a> {
    pub fn new(runs: &'a [Run], errands: &'a [Errand<'a>]) -> Self {
        Self { runs, errands, adopted: (0..runs.len()).collect(), table: runs.iter().collect() }
    }
}

impl Reasoner for Funes<'_> {
    fn inventory(&self) -> Inventory {
        let library = Library {
            name: "macros",
            module: "the search",
            cadence: Cadence::EachStep,
            attention: None,
        };
        let item = |run: &Run| Item { size: run.moves.len() as u64, ..Item::default() };
        Inventory {
            libraries: vec![library],
            items: self.runs.iter().map(item).collect(),
            problems: self.errands.len(),
            retrieval: Retrieval::Indexed,
            has_both_retrievals: false,
        }
    }

    fn adopt(&mut self, items: &[usize], _: Retrieval) {
        self.adopted = items.to_vec();
        self.table = items.iter().map(|&item| &self.runs[item]).collect();
    }

    /// A macro costs the state that it leads to, and in a solution saves those that it skips.
    fn solve(&mut self, problem: usize, budget: &Budget) -> Trial {
        let Attempt { counts, legs, offered, used } =
            solve(self.errands[problem], &self.table, budget);
        let mut activity = BTreeMap::<usize, Record>::new();
        for &number in &offered {
            activity.entry(self.adopted[number]).or_default().count_match(1);
        }
        for item in used.into_iter().map(|number| self.adopted[number]) {
            let record = activity.entry(item).or_default();
            record.used += 1;
            record.saved_work += self.runs[item].moves.len() as i64;
        }
        Trial {
            is_solved: legs.is_some(),
            work: counts.generated,
            steps: counts.expanded,
            lookups: vec![Lookups { count: counts.expanded, work: offered.len() as u64 }],
            activity: activity.into_iter().collect(),
            ..Trial::default()
        }
    }
}
