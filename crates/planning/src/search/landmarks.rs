//! Literals that every plan makes true, found by propagating labels through the delete
//! relaxation (Zhu & Givan).
//!
//! A proposition's label is what every derivation of it passes through: itself, and whatever is
//! common to all its rules, where a rule passes through the labels of all its conditions.

use itertools::Itertools;

use super::{StateId, TaskSpace};
use crate::ground::{Lists, Literal, Meter, Relaxation};

/// The most entries in a label. Along a chain of n steps they would otherwise add up to n².
/// Any subset of a label is still true of all plans; the nearest entries are kept.
const LONGEST_LABEL: usize = 256;

/// The work of applying a rule to a label, apart from their lengths.
const RULE_WORK: usize = 3;

/// A task's landmarks, which refer to each other by their places in `literals`.
#[derive(Default)]
pub(super) struct Landmarks {
    pub literals: Vec<Literal>,
    pub is_goal: Vec<bool>,
    /// For each, landmarks that come no later in any plan.
    pub earlier: Lists<usize>,
    /// For each, landmarks that must hold in the step that first achieves it.
    pub enablers: Lists<usize>,
}

impl Landmarks {
    pub async fn find(
        space: &TaskSpace,
        start: StateId,
        relaxation: &Relaxation,
        meter: &Meter,
    ) -> Self {
        let (task, start) = (space.task(), space.bits(start));
        let fired = relaxation.explore(start, meter).await.fired;
        let labels = Labels::propagate(relaxation, start, &fired, meter).await;

        let mut places = vec![None; relaxation.proposition_count()];
        let mut pending: Vec<u32> = Relaxation::propositions(task, &space.goal).collect();
        let mut landmarks = Self::default();
        while let Some(proposition) = pending.pop().map(|it| it as usize) {
            if proposition < 2 * task.facts.len() && places[proposition].is_none() {
                places[proposition] = Some(landmarks.literals.len());
                landmarks.literals.push(Literal::from_index(proposition));
                pending.extend(&labels.0[proposition]);
            }
            meter.charge(1).await;
        }
        landmarks.is_goal = vec![false; landmarks.literals.len()];
        for place in space.goal.iter().filter_map(|goal| places[goal.index()]) {
            landmarks.is_goal[place] = true;
        }

        // What the rules that can be the first to achieve a landmark have in common.
        let mut shared: Vec<Option<Vec<u32>>> = vec![None; landmarks.literals.len()];
        for &rule in &fired {
            let conditions = &relaxation.conditions[rule as usize];
            for &result in &relaxation.results[rule as usize] {
                if let Some(place) = places[result as usize]
                    && !labels.pass_through(conditions, result)
                {
                    let shared = shared[place].get_or_insert_with(|| conditions.to_vec());
                    shared.retain(|condition| conditions.contains(condition));
                }
            }
            meter.charge(RULE_WORK).await;
        }
        let place = |&proposition: &u32| places[proposition as usize];
        for (literal, shared) in landmarks.literals.iter().zip(&shared) {
            let label = &labels.0[literal.index()];
            landmarks.earlier.push(label.iter().filter_map(place));
            landmarks.enablers.push(shared.iter().flatten().filter_map(place));
            meter.charge(RULE_WORK + label.len() / 4).await;
        }
        landmarks
    }
}

/// A sorted label for each proposition; an empty one until it is reached.
struct Labels(Vec<Vec<u32>>);

impl Labels {
    /// Sweeps over the rules until no label shrinks.
    async fn propagate(
        relaxation: &Relaxation,
        start: &[u64],
        fired: &[u32],
        meter: &Meter,
    ) -> Self {
        let mut labels = Self(vec![Vec::new(); relaxation.proposition_count()]);
        relaxation.given(start).for_each(|given| labels.0[given as usize] = vec![given]);
        let mut arrivals = vec![0; labels.0.len()];
        let mut is_stale = vec![true; relaxation.conditions.len()];
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            meter.charge(fired.len() / 8).await;
            for (time, &rule) in fired.iter().enumerate() {
                if !std::mem::take(&mut is_stale[rule as usize]) {
                    continue;
                }
                let conditions = &relaxation.conditions[rule as usize];
                for &result in &relaxation.results[rule as usize] {
                    let (result, before) = (result as usize, labels.0[result as usize].len());
                    if before == 0 {
                        arrivals[result] = time + 1;
                        labels.0[result] = labels.first(result as u32, conditions, &arrivals);
                    } else if before > 1 && labels.narrow(result as u32, conditions) {
                        let consumers = &relaxation.consumers[result];
                        consumers.iter().for_each(|&it| is_stale[it as usize] = true);
                        has_shrunk = true;
                    }
                    meter.charge(RULE_WORK + labels.0[result].len() * conditions.len() / 2).await;
                }
            }
        }
        labels
    }

    /// The label that the first rule for `result` gives it.
    fn first(&self, result: u32, conditions: &[u32], arrivals: &[usize]) -> Vec<u32> {
        let inherited = conditions.iter().flat_map(|&condition| &self.0[condition as usize]);
        let mut label = inherited.copied().chain([result]).sorted().dedup().collect_vec();
        if label.len() > LONGEST_LABEL {
            label.sort_by_key(|&entry| std::cmp::Reverse(arrivals[entry as usize]));
            label.truncate(LONGEST_LABEL);
            label.sort_unstable();
        }
        label
    }

    /// Drops from the label of `result` what a further rule avoids. Says whether there was any.
    fn narrow(&mut self, result: u32, conditions: &[u32]) -> bool {
        if conditions.contains(&result) {
            return false;
        }
        let mut label = std::mem::take(&mut self.0[result as usize]);
        let before = label.len();
        label.retain(|&entry| entry == result || self.pass_through(conditions, entry));
        self.0[result as usize] = label;
        self.0[result as usize].len() < before
    }

    fn pass_through(&self, conditions: &[u32], entry: u32) -> bool {
        conditions.iter().any(|&condition| self.0[condition as usize].binary_search(&entry).is_ok())
    }
}
