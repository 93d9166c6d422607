//! The planner as [`utility`] sees it: sample problems, solved with some of the items.
//!
//! A trial does what a frozen memory that held only those items would do, working set included,
//! except that it makes do with what is known: practice would hide the loss of an item. So would
//! the problem's own case, which is left out.

use std::cmp::Reverse;

use itertools::{Itertools, izip};
use pddl::{Domain, Problem};
use rustc_hash::FxHashMap;
use utility::{
    Budget, Cadence, Inventory, Library, Limits, Lookups, Reasoner, Record, Retrieval, Trial,
};

use crate::search::Planner;
use crate::{
    Content, Cue, Item, Kind, Knowledge, Options, Outcome, Solver, Standing, for_each_content,
    solve,
};

/// Where an item is in the planner's [`Knowledge`].
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The [`Content::NOUN`] of its list.
    pub noun: &'static str,
    /// Its position there.
    pub position: usize,
}

/// Sample problems and the knowledge to try on them.
pub struct Trials<'a> {
    domain: &'a Domain,
    problems: &'a [Problem],
    knowledge: &'a Knowledge,
    /// By item.
    slots: &'a [Slot],
    options: Options,
    inventory: Inventory,
    /// What the problems' cues lead to, by library, cue and standing.
    queues: FxHashMap<(usize, Cue, Standing), Queue>,
    /// By problem and library.
    cues: Vec<Vec<Vec<Cue>>>,
    /// By problem: up to what work the count of plain search's states holds, and that count.
    plain_searches: Vec<(u64, u64)>,
    /// Whether the latest trial was left to plain search, and the limits that it ran under.
    is_by_search: bool,
    limits: Limits,
}

/// The items that compete for a place in the working set.
struct Queue {
    /// By priority.
    ranked: Vec<usize>,
    attention: usize,
    /// The first of those that are adopted.
    in_view: Vec<usize>,
}

impl<'a> Trials<'a> {
    /// The items are those in `slots`, which are in the order of learning.
    pub fn new(
        domain: &'a Domain,
        problems: &'a [Problem],
        knowledge: &'a Knowledge,
        slots: &'a [Slot],
        options: Options,
    ) -> Self {
        let mut trials = Self {
            domain,
            problems,
            knowledge,
            slots,
            options: Options { anytime: false, retain: false, is_closed_book: true, ..options },
            inventory: Inventory {
                libraries: Vec::new(),
                items: vec![utility::Item::default(); slots.len()],
                problems: problems.len(),
                retrieval: Retrieval::Indexed,
                has_both_retrievals: false,
            },
            queues: FxHashMap::default(),
            cues: vec![Vec::new(); problems.len()],
            plain_searches: vec![(0, 0); problems.len()],
            is_by_search: false,
            limits: Limits::default(),
        };
        for_each_content!(T => trials.add_library::<T>());
        trials
    }

    fn add_library<T: Content>(&mut self) {
        let library = self.inventory.libraries.len();
        for (problem, cues) in self.problems.iter().zip(&mut self.cues) {
            cues.push(T::cues_in(self.domain, problem));
            for (&cue, standing) in cues[library].iter().cartesian_product(Standing::ALL) {
                let attention = standing.attention::<T>();
                let queue = Queue { ranked: Vec::new(), attention, in_view: Vec::new() };
                self.queues.insert((library, cue, standing), queue);
            }
        }

        let own = self.slots.iter().enumerate().filter(|(_, slot)| slot.noun == T::NOUN);
        let own = own.map(|(item, slot)| (item, &T::list(self.knowledge)[slot.position]));
        let claim = |it: &Item<T>| (it.content.is_pinned(), it.content.priority(&it.record));
        let mut has_specific = false;
        for (item, entry) in own.sorted_by_key(|&(item, entry)| Reverse((claim(entry), item))) {
            let Item { content, record, standing, .. } = entry;
            let (size, is_pinned) =
                (content.describe(self.domain).len() as u64, content.is_pinned());
            // Practice is a use too, though on no whole problem.
            let record = Record { used: record.used.max(content.is_attested().into()), ..*record };
            self.inventory.items[item] = utility::Item { library, record, size, is_pinned };
            for cue in content.cues() {
                has_specific |= cue != Cue::ALWAYS;
                if let Some(queue) = self.queues.get_mut(&(library, cue, *standing)) {
                    queue.ranked.push(item);
                }
            }
        }

        let (module, cadence) = match T::KIND {
            Kind::Cases => ("case retrieval", Cadence::Once),
            Kind::Skills | Kind::Rules | Kind::Macros => ("the matcher", Cadence::EachStep),
        };
        let attention = (!has_specific).then_some(T::ATTENTION);
        self.inventory.libraries.push(Library { name: T::NOUN, module, cadence, attention });
    }

    /// Puts the adopted items of one type that `problem` retrieves into `view`, and names them.
    fn retrieve<T: Content>(&self, problem: usize, view: &mut Knowledge) -> Vec<usize> {
        let library = self.inventory.libraries.iter().take_while(|it| it.name != T::NOUN).count();
        let keys = self.cues[problem][library].iter().cartesian_product(Standing::ALL);
        let queues = keys.map(|(&cue, standing)| &self.queues[&(library, cue, standing)]);
        let mut items =
            queues.flat_map(|queue| &queue.in_view).copied().sorted().dedup().collect_vec();
        let entry = |item: usize| &T::list(self.knowledge)[self.slots[item].position];
        // A case's first cue names its own problem, which it would answer by rote.
        let own = self.cues[problem][library].first();
        items.retain(|&item| T::KIND != Kind::Cases || entry(item).content.cues().first() != own);
        *T::list_mut(view) = items.iter().map(|&item| entry(item).clone()).collect();
        items
    }
}

impl Reasoner for Trials<'_> {
    fn inventory(&self) -> Inventory {
        self.inventory.clone()
    }

    fn adopt(&mut self, items: &[usize], _: Retrieval) {
        let mut is_adopted = vec![false; self.slots.len()];
        items.iter().for_each(|&item| is_adopted[item] = true);
        for Queue { ranked, attention, in_view } in self.queues.values_mut() {
            *in_view =
                ranked.iter().copied().filter(|&it| is_adopted[it]).take(*attention).collect();
        }
    }

    fn solve(&mut self, problem: usize, budget: &Budget) -> Trial {
        let mut view = Knowledge { portfolio: self.knowledge.portfolio, ..Knowledge::default() };
        let retrieved = for_each_content!(T => self.retrieve::<T>(problem, &mut view));
        let records = |view: &Knowledge| for_each_content!(T => T::list(view).iter().map(|it| it.record).collect_vec());
        let before = records(&view);
        let (task, options) = (&self.problems[problem], self.options);
        let (outcome, work) =
            budget.measure(|| solve(self.domain, task, "", &mut view, options, budget));

        let (mut trial, solver) = match outcome {
            Outcome::Solved(solution) => {
                let (work, loss, steps) =
                    (solution.work, solution.cost, solution.plan.len() as u64);
                let least_steps = steps;
                let trial =
                    Trial { is_solved: true, work, loss, steps, least_steps, ..Trial::default() };
                (trial, solution.solver)
            }
            failure => {
                let is_solved = matches!(failure, Outcome::Unsolvable { .. });
                (Trial { is_solved, work, ..Trial::default() }, Solver::Search)
            }
        };
        self.is_by_search = solver == Solver::Search;
        self.limits = budget.limits().clone();

        for (library, items, before, after) in
            izip!(&self.inventory.libraries, retrieved, before, records(&view))
        {
            let activity =
                izip!(items, before, after).map(|(item, before, after)| (item, after - before));
            let activity = activity.filter(|(_, gain)| *gain != Record::default()).collect_vec();
            let count = match library.cadence {
                _ if activity.is_empty() => 0,
                Cadence::EachStep => trial.steps,
                Cadence::Once => 1,
            };
            let work = activity.iter().map(|(_, gain)| gain.match_cost.max(0) as u64).sum();
            trial.lookups.push(Lookups { count, work });
            trial.activity.extend(activity);
        }
        trial
    }

    /// The steps of plain search are the states that it expands. No knowledge bears on them, so
    /// they are counted again only once a trial has had twice the work.
    fn annotate(&mut self, problem: usize, trial: &mut Trial) {
        if !self.is_by_search {
            return;
        }
        let (known_up_to, states) = &mut self.plain_searches[problem];
        if *known_up_to < trial.work {
            let mut planner = Planner::new(self.domain, &self.problems[problem]);
            let budget = Budget::new(self.limits.clone());
            budget.within(trial.work, || planner.advance(&budget));
            *known_up_to = if budget.work() < trial.work { u64::MAX } else { trial.work * 2 };
            *states = planner.counts().expanded;
        }
        trial.steps = trial.steps.max(*states);
    }
}
