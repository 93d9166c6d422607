//! Francis and Ram's threshold condition, solved for the size of a library.
//!
//! A library swamps once retrieval costs more than the search that it avoids. Both sides change as
//! it grows, so both are fitted to its learning curve and carried on:
//!
//! - Search falls along a hyperbola towards a floor, which is no lower than a perfect guide's.
//! - A library that is consulted at each step is consulted less as search falls.
//! - One retrieval costs `a + bK`. Through an index it may cost `a + b log K`, if that fits better.

use serde::Serialize;

use crate::estimate::ratio;
use crate::{Cadence, Library, Retrieval};

/// No memory grows to this many items, so a later crossing is none.
const HORIZON: f64 = 1e9;

/// The ratio of each size to the last in the search for the crossing, and so its precision.
const STRIDE: f64 = 1.01;

/// How many floors are tried.
const FLOORS: u32 = 64;

/// When a library will cost more than it saves, if it goes on growing as it has.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Threshold {
    /// How its items are retrieved.
    pub retrieval: Retrieval,
    /// Whether the reasoner was run that way. If not, each item is taken to cost a mean match.
    pub is_measured: bool,
    /// The work of one retrieval at its present size.
    pub lookup: f64,
    /// The size at which it swamps: zero if it saves nothing, and none if it never will.
    pub swamps_at: Option<u64>,
    /// The same if new items save nothing more, which is the worst case.
    pub swamps_at_earliest: Option<u64>,
}

/// A library's part in a mean problem at one size.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub size: f64,
    /// All work but its retrievals.
    pub search: f64,
    pub lookups: f64,
    /// The work of one of them.
    pub lookup: f64,
}

/// What is known of a library's growth.
pub struct Growth<'a> {
    pub library: Library,
    /// The work of a problem without the library.
    pub unguided: f64,
    /// The share of the present search that a perfect guide would leave.
    pub irreducible: f64,
    /// At the present size, which the model passes through.
    pub now: Observation,
    /// At smaller sizes.
    pub earlier: &'a [Observation],
}

impl Growth<'_> {
    pub fn threshold(&self, retrieval: Retrieval, is_measured: bool) -> Threshold {
        let lookup = self.lookup_cost(retrieval);
        Threshold {
            retrieval,
            is_measured,
            lookup: self.now.lookup,
            swamps_at: self.crossing(self.floor(), &lookup),
            swamps_at_earliest: self.crossing(self.now.search, &lookup),
        }
    }

    /// The hyperbola from the unguided search through the present one to `floor`.
    fn search(&self, floor: f64, size: f64) -> f64 {
        let (whole, left) = (self.unguided - floor, self.now.search - floor);
        floor + ratio(whole * left, left + (whole - left) * size / self.now.size)
    }

    /// The floor that fits the earlier sizes best. Ties go to the highest, which promises least.
    fn floor(&self) -> f64 {
        let misfit = |floor: f64| -> f64 {
            let error = |it: &Observation| (self.search(floor, it.size) - it.search).powi(2);
            self.earlier.iter().map(error).sum()
        };
        let share = |step| 1.0 - (1.0 - self.irreducible) * f64::from(step) / f64::from(FLOORS);
        let floors = (0..=FLOORS).map(|step| self.now.search * share(step));
        floors.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(self.now.search)
    }

    /// The work of one retrieval, by size.
    fn lookup_cost(&self, retrieval: Retrieval) -> impl Fn(f64) -> f64 {
        let now = self.now;
        let fit = |scale: fn(f64) -> f64, steepest: f64| {
            let seen = self.earlier.iter().filter(|it| it.lookups > 0.0);
            let offsets = seen.map(|it| (scale(it.size) - scale(now.size), it.lookup - now.lookup));
            let spread: f64 = offsets.clone().map(|(x, _)| x * x).sum();
            let slope = match spread {
                0.0 => ratio(now.lookup, scale(now.size)),
                _ => (offsets.clone().map(|(x, y)| x * y).sum::<f64>() / spread).max(0.0),
            };
            let slope = slope.min(steepest);
            (offsets.map(|(x, y)| (y - slope * x).powi(2)).sum::<f64>(), slope, scale)
        };
        let linear = fit(|size| size, f64::INFINITY);
        // A steeper logarithm would give the first item a negative cost. It can fit a few noisy
        // points of a line, and would then promise that the library never swamps.
        let logarithmic = fit(f64::ln, ratio(now.lookup, now.size.ln()));
        let is_logarithmic = retrieval == Retrieval::Indexed && logarithmic.0 < linear.0;
        let (_, slope, scale) = if is_logarithmic { logarithmic } else { linear };
        let attention = self.library.attention.filter(|_| retrieval == Retrieval::Indexed);
        let most = attention.map_or(f64::INFINITY, |items| now.size.max(items as f64));
        move |size| now.lookup + slope * (scale(size.min(most)) - scale(now.size))
    }

    fn crossing(&self, floor: f64, lookup: impl Fn(f64) -> f64) -> Option<u64> {
        if self.now.search >= self.unguided {
            return Some(0);
        }
        let pays = |size: f64| {
            let search = self.search(floor, size);
            let lookups = match self.library.cadence {
                Cadence::EachStep => self.now.lookups * ratio(search, self.now.search),
                Cadence::Once => self.now.lookups,
            };
            lookups * lookup(size) < self.unguided - search
        };
        // From a size that pays, look ahead for the crossing. From one that does not, look back.
        let pays_now = pays(self.now.size);
        let stride = if pays_now { STRIDE } else { STRIDE.recip() };
        let sizes = std::iter::successors(Some(self.now.size), |size| Some(size * stride));
        let mut sizes = sizes.take_while(|size| (1.0..HORIZON).contains(size));
        let crossing = sizes.find(|&size| pays(size) != pays_now);
        crossing.map(|size| size.round() as u64).or((!pays_now).then_some(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When an index swamps whose lookups cost this much with 8, 16, 32, 48 and 64 items.
    fn swamps_at(costs: [f64; 5]) -> Option<u64> {
        let observe = |(size, lookup)| Observation { size, search: 1e3, lookups: 1.0, lookup };
        let seen: Vec<_> =
            [8.0, 16.0, 32.0, 48.0, 64.0].into_iter().zip(costs).map(observe).collect();
        let library = Library { name: "", module: "", cadence: Cadence::Once, attention: None };
        let (now, earlier) = (seen[4], &seen[..4]);
        let growth = Growth { library, unguided: 1e4, irreducible: 1.0, now, earlier };
        growth.threshold(Retrieval::Indexed, true).swamps_at
    }

    #[test]
    fn a_bent_line_is_not_taken_for_a_logarithm() {
        assert_eq!(swamps_at([300.0, 400.0, 500.0, 558.0, 600.0]), None);
        assert!(swamps_at([50.0, 200.0, 400.0, 480.0, 520.0]).is_some_and(|size| size < 2_000));
    }
}
