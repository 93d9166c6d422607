//! The distance from a state to the nearest of a row of waypoints.
//!
//! Neighbouring waypoints differ in a few literals, and so do the states that a search looks at one
//! after another. Keeping only those differences makes a measurement one pass over the row.

use utility::Budget;

use crate::ground::{Literal, true_facts};

/// Counts, for each waypoint, the literals that it asks for and that a state lacks.
pub struct Gauge {
    /// The state that it is set to.
    state: Vec<u64>,
    /// For each literal, the waypoints at which it starts and stops being asked for, in turn.
    spans: Vec<Vec<u32>>,
    /// What each waypoint's count is above that of the one before.
    slopes: Vec<i32>,
}

impl Gauge {
    /// Each waypoint is given by the literals that it adds to those of the one before, or drops.
    pub fn new(words: usize, waypoints: impl IntoIterator<Item = Vec<Literal>>) -> Self {
        let state = vec![0; words];
        let (mut spans, mut slopes) = (vec![Vec::new(); 128 * words], Vec::new());
        for (waypoint, changes) in (0..).zip(waypoints) {
            let slope = |literal: Literal| {
                let span: &mut Vec<u32> = &mut spans[literal.index()];
                span.push(waypoint);
                i32::from(!literal.holds(&state)) * if span.len() % 2 == 1 { 1 } else { -1 }
            };
            slopes.push(changes.into_iter().map(slope).sum());
        }
        Self { state, spans, slopes }
    }

    /// The least count for `state`, and the last waypoint that has it.
    pub fn measure(&mut self, state: &[u64], budget: &Budget) -> (u64, usize) {
        let mut nanoseconds = self.slopes.len() + state.len();
        for gained in differences(&self.state, state) {
            for (literal, mut sign) in [(gained, -1), (!gained, 1)] {
                for &waypoint in &self.spans[literal.index()] {
                    self.slopes[waypoint as usize] += sign;
                    sign = -sign;
                }
                nanoseconds += 10 + self.spans[literal.index()].len();
            }
        }
        self.state.copy_from_slice(state);
        budget.spend(nanoseconds as u64 / 10);
        let (count, waypoint) = lowest(&self.slopes);
        (count as u64, waypoint)
    }
}

/// The literals that hold in `after` and not in `before`.
pub fn differences(before: &[u64], after: &[u64]) -> Vec<Literal> {
    let changes: Vec<u64> = before.iter().zip(after).map(|(old, new)| old ^ new).collect();
    true_facts(&changes).map(|it| Literal::new(it, Literal::new(it, true).holds(after))).collect()
}

/// The least running sum of `slopes`, and the last place at which it is reached.
pub fn lowest(slopes: &[i32]) -> (i32, usize) {
    let (mut sum, mut best) = (0, (i32::MAX, 0));
    for (place, slope) in slopes.iter().enumerate() {
        sum += slope;
        if sum <= best.0 {
            best = (sum, place);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use itertools::Itertools;

    use super::*;

    #[test]
    fn it_agrees_with_counting_each_waypoint_afresh() {
        let mut random = Rng::with_seed(0);
        let literal = |random: &mut Rng| Literal::from_index(random.usize(..24));
        let changes = (0..30).map(|_| (0..3).map(|_| literal(&mut random)).collect_vec());
        let changes = changes.collect_vec();
        let mut gauge = Gauge::new(1, changes.clone());
        for state in (0..200).map(|_| [random.u64(..1 << 12)]) {
            let count = |waypoint: usize| {
                let times = changes[..=waypoint].iter().flatten().counts();
                times.iter().filter(|(it, times)| *times % 2 == 1 && !it.holds(&state)).count()
                    as u64
            };
            let expected = (0..30).rev().map(|it| (count(it), it)).min_by_key(|it| it.0);
            assert_eq!(Some(gauge.measure(&state, &Budget::default())), expected);
        }
    }
}
