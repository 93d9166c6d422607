//! The bindings of the methods for one atom, best first.

use crate::lifted::Binding;
use crate::skills::{Candidate, Method};

/// Matches a method only once nothing already bound beats the least that it could weigh.
#[derive(Default)]
pub struct Shortlist {
    /// How many of the methods have been matched.
    matched: usize,
    /// Each with its method's index, the best last.
    candidates: Vec<(usize, Candidate)>,
    /// The method of the last candidate given out.
    last: usize,
    /// Whether that method's other candidates are out of date.
    is_stale: bool,
}

impl Shortlist {
    /// The next binding to try. `methods` are the same at each call, lightest first.
    pub fn next<'a>(
        &mut self,
        methods: &'a [Method],
        mut retrieve: impl FnMut(&Method) -> Vec<Candidate>,
    ) -> Option<(&'a Method, Binding)> {
        if std::mem::take(&mut self.is_stale) {
            let stale = self.last;
            self.candidates.retain(|&(method, _)| method != stale);
            self.add(stale, retrieve(&methods[stale]));
        }
        while let Some(method) = methods.get(self.matched)
            && self.candidates.last().is_none_or(|(_, best)| method.least_weight < best.estimate)
        {
            self.add(self.matched, retrieve(method));
            self.matched += 1;
        }
        let (method, best) = self.candidates.pop()?;
        self.last = method;
        Some((&methods[method], best.binding))
    }

    /// Has the method of the last binding matched afresh, for what its failure taught.
    pub fn rematch_last(&mut self) {
        self.is_stale = true;
    }

    fn add(&mut self, method: usize, candidates: Vec<Candidate>) {
        self.candidates.extend(candidates.into_iter().rev().map(|it| (method, it)));
        self.candidates.sort_by_key(|(method, it)| std::cmp::Reverse((it.estimate, *method)));
    }
}
