//! Open lists that take turns, so that one heuristic's plateau does not stall the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::NodeId;

/// The extra turns that preferred queues get on progress. It is LAMA's figure, but here boosts do
/// not add up: an easy start would shut the other queues out of the first hard plateau.
const BOOST: i64 = 1_000;

/// The open lists that a heuristic orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queues {
    /// One list of all states.
    Plain,
    /// Also a list of the states that preferred moves reach, which is favoured after progress.
    WithPreferred,
}

struct Queue {
    heuristic: usize,
    only_preferred: bool,
    /// Nodes are numbered as they arrive, so ties are first in, first out.
    heap: BinaryHeap<Reverse<(u64, NodeId)>>,
    turns_taken: i64,
}

#[derive(Default)]
pub(super) struct Frontier {
    queues: Vec<Queue>,
    /// Each heuristic's lowest estimate so far.
    records: Vec<u64>,
}

impl Frontier {
    pub fn add_heuristic(&mut self, queues: Queues) {
        let heuristic = self.records.len();
        self.records.push(u64::MAX);
        let queue = |only_preferred| Queue {
            heuristic,
            only_preferred,
            heap: BinaryHeap::new(),
            turns_taken: 0,
        };
        self.queues.push(queue(false));
        self.queues.extend((queues == Queues::WithPreferred).then(|| queue(true)));
    }

    /// Queues a node, and says whether one of its estimates is the lowest so far.
    pub fn push(&mut self, node: NodeId, estimates: &[u64], is_preferred: bool) -> bool {
        let mut is_progress = false;
        let plain_turns = self.queues[0].turns_taken;
        for (record, &estimate) in self.records.iter_mut().zip(estimates) {
            is_progress |= estimate < *record;
            *record = estimate.min(*record);
        }
        for queue in &mut self.queues {
            if is_preferred || !queue.only_preferred {
                queue.heap.push(Reverse((estimates[queue.heuristic], node)));
            }
            if is_progress && queue.only_preferred {
                queue.turns_taken = plain_turns - BOOST;
            }
        }
        is_progress
    }

    /// The best open node of the queue whose turn it is. The node stays queued until `is_open`,
    /// which is told whether the queue is a preferred one, says that it has no more to offer.
    pub fn next(&mut self, is_open: impl Fn(NodeId, bool) -> bool) -> Option<NodeId> {
        loop {
            let waiting = self.queues.iter_mut().filter(|queue| !queue.heap.is_empty());
            let queue = waiting.min_by_key(|queue| queue.turns_taken)?;
            let &Reverse((_, node)) = queue.heap.peek()?;
            if is_open(node, queue.only_preferred) {
                queue.turns_taken += 1;
                return Some(node);
            }
            queue.heap.pop();
        }
    }
}
