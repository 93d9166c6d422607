//! What a problem costs as a library grows, and where that crosses the unguided solver's cost.

use itertools::Itertools;
use utility::{Budget, Reasoner, Retrieval, Trial};

/// A mean problem, at one size of the library.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub size: f64,
    /// All work, retrieval included.
    pub work: f64,
    /// The work of retrieval.
    pub retrieval: f64,
    pub lookups: f64,
}

impl Point {
    /// All work but retrieval.
    pub fn search(&self) -> f64 {
        self.work - self.retrieval
    }
}

/// Points by size. The first has no items, so it is the unguided solver's.
#[derive(Debug)]
pub struct Curve(pub Vec<Point>);

impl Curve {
    /// Solves every problem to its end, where [`utility::curve`] would sample them and cap them.
    pub fn measure(reasoner: &mut dyn Reasoner, sizes: &[usize], retrieval: Retrieval) -> Self {
        let problems = reasoner.inventory().problems;
        let point = |&size: &usize| {
            reasoner.adopt(&(0..size).collect_vec(), retrieval);
            let trials =
                (0..problems).map(|it| reasoner.solve(it, &Budget::default())).collect_vec();
            let mean =
                |of: fn(&Trial) -> u64| trials.iter().map(of).sum::<u64>() as f64 / problems as f64;
            Point {
                size: size as f64,
                work: mean(|it| it.work),
                retrieval: mean(|it| it.lookups[0].work),
                lookups: mean(|it| it.lookups[0].count),
            }
        };
        Self(sizes.iter().map(point).collect())
    }

    pub fn unguided(&self) -> f64 {
        self.0[0].work
    }

    pub fn last(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    /// Where a problem is cheapest.
    pub fn best(&self) -> Point {
        self.0.iter().fold(self.0[0], |best, &it| if it.work < best.work { it } else { best })
    }

    /// Where a library that paid becomes slower than none for good, between the sizes measured.
    pub fn crossing(&self) -> Option<Point> {
        let last = self.0.iter().rposition(|point| point.work < self.unguided())?;
        let (pays, swamps) = (self.0[last], *self.0.get(last + 1)?);
        let share = (self.unguided() - pays.work) / (swamps.work - pays.work);
        let between = |of: fn(Point) -> f64| of(pays) + share * (of(swamps) - of(pays));
        Some(Point {
            size: between(|it| it.size),
            work: self.unguided(),
            retrieval: between(|it| it.retrieval),
            lookups: between(|it| it.lookups),
        })
    }
}
