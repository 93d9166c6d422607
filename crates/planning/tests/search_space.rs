//! The generic search on random graphs, with heuristics that know nothing.

use fastrand::Rng;
use seasoned_planning::search::{Counts, Heuristic, Mode, Outcome, Queues, Search, Space, Visit};
use utility::Budget;

/// Each vertex's successors. The goal is the last vertex, and a move names where it leads.
struct Graph(Vec<Vec<usize>>);

impl Space for &Graph {
    type State = usize;
    type Move = usize;

    fn is_goal(&self, &vertex: &usize) -> bool {
        vertex == self.0.len() - 1
    }

    fn moves(&mut self, &vertex: &usize, moves: &mut Vec<usize>, _: &Budget) {
        moves.extend(&self.0[vertex]);
    }

    fn apply(&mut self, _: &usize, target: usize, _: &Budget) -> usize {
        target
    }
}

impl Graph {
    fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let successors = |_| (0..random.usize(..5)).map(|_| random.usize(..40)).collect();
        Self((0..40).map(successors).collect())
    }

    fn distances(&self) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.0.len()];
        let mut layer = vec![0];
        for distance in 0..self.0.len() {
            layer.retain(|&vertex| *distances[vertex].get_or_insert(distance) == distance);
            layer = layer.iter().flat_map(|&vertex| self.0[vertex].clone()).collect();
        }
        distances
    }
}

/// Estimates, prefers and looks ahead at random.
struct Whim(Rng);

impl Heuristic<&Graph> for Whim {
    fn evaluate(&mut self, visit: Visit<&Graph>) -> Option<u64> {
        visit.preferred.extend((0..10).map(|_| self.0.usize(..40)));
        Some(self.0.u64(..20))
    }

    fn look_ahead(&mut self, graph: &&Graph, &vertex: &usize, _: &Budget) -> Vec<usize> {
        let wander = |&vertex: &usize| self.0.choice(&graph.0[vertex]).copied();
        std::iter::successors(Some(vertex), wander).skip(1).take(3).collect()
    }
}

fn run(graph: &Graph, mode: Mode, fuel: u64) -> (Outcome<usize>, Counts) {
    let mut search = Search::new(graph, 0, mode)
        .guided_by(Whim(Rng::with_seed(1)), Queues::WithPreferred)
        .guided_by(Whim(Rng::with_seed(2)), Queues::Plain);
    let budget = Budget::default();
    loop {
        match budget.within(fuel, || search.advance(&budget)) {
            Outcome::Paused => {}
            outcome => return (outcome, search.counts()),
        }
    }
}

#[test]
fn any_guidance_and_any_slicing_leave_it_complete() {
    for (seed, mode) in itertools::iproduct!(0..500, [Mode::Lazy, Mode::Eager]) {
        let graph = Graph::random(seed);
        let (outcome, counts) = run(&graph, mode, u64::MAX);
        assert_eq!(run(&graph, mode, 1), (outcome.clone(), counts));
        if let Outcome::Solved(path) = outcome {
            let follow = |from: usize, to| graph.0[from].contains(&to).then_some(to);
            assert_eq!(path.into_iter().try_fold(0, follow), Some(39));
        } else {
            let distances = graph.distances();
            let reachable = distances.iter().flatten().count() as u64;
            assert_eq!(distances[39], None);
            assert_eq!(
                counts,
                Counts { generated: reachable, evaluated: reachable, expanded: reachable }
            );
        }
    }
}

#[test]
fn ties_are_first_in_first_out_so_blind_search_finds_a_shortest_path() {
    for (seed, mode) in itertools::iproduct!(0..500, [Mode::Lazy, Mode::Eager]) {
        let graph = Graph::random(seed);
        let length = match Search::new(&graph, 0, mode).advance(&Budget::default()) {
            Outcome::Solved(path) => Some(path.len()),
            Outcome::Exhausted | Outcome::Paused => None,
        };
        assert_eq!(length, graph.distances()[39]);
    }
}
