//! A reasoner whose trials are a formula.

use seasoned_utility::{
    Audit, Budget, Cadence, Forgetting, Inquiry, Inventory, Item, Library, Lookups, Reasoner,
    Record, Request, Retrieval, Trial,
};

type Formula = Box<dyn Fn(usize, &[usize], Retrieval) -> Trial>;

pub struct Toy {
    pub inventory: Inventory,
    /// How many subsets it has been given.
    pub adoptions: usize,
    formula: Formula,
    adopted: (Vec<usize>, Retrieval),
}

impl Toy {
    pub fn new(
        items: usize,
        problems: usize,
        formula: impl Fn(usize, &[usize], Retrieval) -> Trial + 'static,
    ) -> Self {
        let inventory = Inventory {
            libraries: vec![Library {
                name: "hint",
                module: "the scan",
                cadence: Cadence::Once,
                attention: None,
            }],
            items: vec![Item { size: 1, ..Item::default() }; items],
            problems,
            retrieval: Retrieval::Serial,
            has_both_retrievals: false,
        };
        let adopted = (Vec::new(), Retrieval::Serial);
        Self { inventory, adoptions: 0, formula: Box::new(formula), adopted }
    }

    /// Problems are of `topics` topics in turn, and take 1000 units. Each hint is a topic, what it
    /// saves there, and what it costs everywhere. The first that fits is used.
    pub fn with_hints(hints: Vec<(usize, u64, u64)>, topics: usize, problems: usize) -> Self {
        Self::new(hints.len(), problems, move |problem, items, _| {
            let used = items.iter().copied().find(|&item| hints[item].0 == problem % topics);
            let scan = items.iter().map(|&item| hints[item].2).sum();
            Trial {
                lookups: vec![Lookups { count: 1, work: scan }],
                ..solved(1000 + scan - used.map_or(0, |item| hints[item].1), used)
            }
        })
    }

    pub fn total(&self, items: &[usize], cost: impl Fn(Trial) -> f64) -> f64 {
        let trial = |problem| (self.formula)(problem, items, self.inventory.retrieval);
        (0..self.inventory.problems).map(trial).map(cost).sum()
    }

    pub fn audit(&mut self, inquiry: Inquiry) -> Audit {
        seasoned_utility::audit(self, inquiry, &Budget::default(), &mut |_| ()).unwrap()
    }

    /// The result, and the items that it leaves.
    pub fn forget(&mut self, request: Request, inquiry: Inquiry) -> (Forgetting, Vec<usize>) {
        let result =
            seasoned_utility::forget(self, request, inquiry, &Budget::default(), &mut |_| ());
        let result = result.unwrap();
        let mut is_kept = vec![true; self.inventory.items.len()];
        result.removals.iter().for_each(|removal| is_kept[removal.item] = false);
        (result, (0..is_kept.len()).filter(|&item| is_kept[item]).collect())
    }
}

pub fn solved(work: u64, used: impl IntoIterator<Item = usize>) -> Trial {
    let once = Record { tried: 1, used: 1, ..Record::default() };
    let activity = used.into_iter().map(|item| (item, once)).collect();
    Trial { is_solved: true, work, activity, ..Trial::default() }
}

impl Reasoner for Toy {
    fn inventory(&self) -> Inventory {
        self.inventory.clone()
    }

    fn adopt(&mut self, items: &[usize], retrieval: Retrieval) {
        self.adoptions += 1;
        self.adopted = (items.to_vec(), retrieval);
    }

    fn solve(&mut self, problem: usize, budget: &Budget) -> Trial {
        let trial = (self.formula)(problem, &self.adopted.0, self.adopted.1);
        let mut work = 0;
        while work < trial.work {
            let step = (trial.work - work).min(10_000);
            work += step;
            if !budget.spend(step) {
                return Trial { work, ..Trial::default() };
            }
        }
        trial
    }
}
