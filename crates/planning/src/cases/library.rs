//! Cases in RAM, without a memory's bound on their number: for measuring what retrieval costs.

use itertools::Itertools;
use pddl::Domain;
use rustc_hash::FxHashMap;
use utility::{Budget, Retrieval};

use super::{Case, Match, Probe};
use crate::{Content, Cue};

/// A case library.
#[derive(Clone, Debug, Default)]
pub struct Library {
    cases: Vec<Case>,
    index: FxHashMap<Cue, Vec<usize>>,
}

impl Library {
    /// The cases, in the order in which they were retained. A [`Match`] names one by its place.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Adds a case.
    pub fn retain(&mut self, case: Case) {
        for cue in case.cues() {
            self.index.entry(cue).or_default().push(self.cases.len());
        }
        self.cases.push(case);
    }

    /// The nearest case, if any is near. `budget` is charged for the work.
    pub fn retrieve(
        &self,
        domain: &Domain,
        probe: &Probe,
        retrieval: Retrieval,
        budget: &Budget,
    ) -> Option<Match> {
        let places = match retrieval {
            Retrieval::Serial => (0..self.cases.len()).collect_vec(),
            Retrieval::Indexed => {
                let lists = probe.cues().into_iter().filter_map(|cue| self.index.get(&cue));
                let latest = lists.flat_map(|list| list.iter().rev().take(Case::ATTENTION));
                latest.copied().sorted().dedup().collect()
            }
        };
        let cases = places.into_iter().map(|place| (place, &self.cases[place])).collect_vec();
        probe.nearest(domain, &cases, budget)
    }
}
