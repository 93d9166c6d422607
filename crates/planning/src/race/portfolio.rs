//! The record of each way of solving, and the share of the effort that it earns.

use std::ops::{Index, IndexMut};

/// What knowledge gets, for each unit that plain search gets, however bad its record. The few
/// solvers together then cost search a tenth, and can still prove the record wrong.
const LEAST_SHARE: f64 = 0.03;

/// What all of them together get at most, so that a problem that search would have solved takes
/// little more than twice as long.
const MOST_SHARE: f64 = 1.0;

/// The wins that a solver starts with, so that one early loss does not condemn it.
const WINS_ON_TRUST: f64 = 2.0;

/// The power of its rate of winning that a solver gets: one that wins half as often gets the least.
const SEVERITY: i32 = 5;

/// A way of solving a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// Adapting the plan of a similar problem.
    Cases,
    /// Skills and routes, under the control rules.
    Skills,
    /// Search with macros and search rules.
    GuidedSearch,
    /// The complete search, with no knowledge.
    Search,
}

impl Solver {
    /// All of them, in the order in which they start.
    pub const ALL: [Self; 4] = [Self::Cases, Self::Skills, Self::GuidedSearch, Self::Search];

    /// The word that users know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cases => "cases",
            Self::Skills => "skills",
            Self::GuidedSearch => "guided search",
            Self::Search => "search",
        }
    }
}

/// One solver's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The problems that it worked on.
    pub tried: i64,
    /// Those that it was first to solve.
    pub won: i64,
    /// The work that it was given.
    pub work: i64,
}

/// Every solver's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Portfolio([Effort; Solver::ALL.len()]);

impl Portfolio {
    /// The work that `solver` gets for each unit that plain search gets, among the `running`.
    pub fn share(&self, solver: Solver, running: impl Iterator<Item = Solver>) -> f64 {
        if solver == Solver::Search {
            return 1.0;
        }
        let claims = running.filter(|&it| it != Solver::Search).map(|it| self.claim(it));
        self.claim(solver) * (MOST_SHARE / claims.sum::<f64>()).min(1.0)
    }

    /// A full share until it loses, and then far less: a solver that loses on the problems seen
    /// seldom wins a harder one by going on.
    fn claim(&self, solver: Solver) -> f64 {
        let Effort { tried, won, .. } = self[solver];
        let rate = (won as f64 + WINS_ON_TRUST) / (tried as f64 + WINS_ON_TRUST);
        rate.powi(SEVERITY).clamp(LEAST_SHARE, MOST_SHARE)
    }
}

impl Index<Solver> for Portfolio {
    type Output = Effort;

    fn index(&self, solver: Solver) -> &Effort {
        &self.0[solver as usize]
    }
}

impl IndexMut<Solver> for Portfolio {
    fn index_mut(&mut self, solver: Solver) -> &mut Effort {
        &mut self.0[solver as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_follow_the_record_and_never_outweigh_search() {
        let mut portfolio = Portfolio::default();
        portfolio[Solver::Skills] = Effort { tried: 20, won: 0, work: 1 };
        portfolio[Solver::Cases] = Effort { tried: 20, won: 20, work: 1 };
        let shares = Solver::ALL.map(|it| portfolio.share(it, Solver::ALL.into_iter()));
        let [cases, skills, untried, search] = shares;
        assert!((cases + skills + untried - search).abs() < 1e-9);
        assert!(0.0 < skills && skills < cases / 20.0 && untried == cases);
    }
}
