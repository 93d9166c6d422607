//! Which of a new problem's objects stands for each of a case's.
//!
//! Where names do not tell, objects that share a clue vote for each other, and a rare clue counts
//! most. Each pair that is settled gives its neighbours new clues, so the mapping spreads. A
//! changed fact spoils only a few clues, where an exact test of isomorphism would fail.

use index_vec::{IndexVec, index_vec};
use itertools::{Itertools, iproduct};
use pddl::{Arguments, Domain, Fact, ObjectId, Step};
use rustc_hash::FxHashMap;
use utility::Budget;

use super::colours::{Colours, Edge, edges, refine, sorts};
use super::{Situation, hash};

/// How far over the map an object's colours see. Each distance is a clue, so the map, which
/// seldom changes, outvotes the state, which often does.
const MAP_DEPTH: u64 = 5;

/// How far they see over all facts, which tells objects apart where the map has changed.
const DEPTH: u64 = 2;

/// A clue that more objects share than this votes only for one arbitrary way to pair them.
const MOST_RIVALS: usize = 8;

/// The votes of a clue that only one object on each side has.
const UNIQUE: i64 = 840;

/// A pair that leads its rivals by this much is settled without waiting for other pairs.
const SURE_LEAD: i64 = 2 * UNIQUE;

/// Doubtful pairs are settled one at a time, since each may decide a symmetry of the map. After
/// every so many, twice as many go at once, or a crowd of like objects would take too long.
const PATIENCE: u32 = 4;

/// The work of sorting a clue and counting its votes.
const CLUE_WORK: u64 = 5;

/// A partial one-to-one function from a case's objects to a problem's.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping(IndexVec<ObjectId, Option<ObjectId>>);

impl Mapping {
    /// Maps nothing.
    pub(super) fn empty(old: &Situation) -> Self {
        Self(index_vec![None; old.objects.len()])
    }

    /// Maps each object to its namesake.
    pub(super) fn by_name(old: &Situation, new: &Situation) -> Self {
        let ids: FxHashMap<_, _> =
            new.objects.iter().map(|it| &it.name).zip(new.objects.indices()).collect();
        Self(old.objects.iter().map(|object| ids.get(&object.name).copied()).collect())
    }

    /// How many objects it maps.
    pub(super) fn len(&self) -> usize {
        self.0.iter().flatten().count()
    }

    /// The fact in the problem's terms, if all its objects are mapped.
    pub fn fact(&self, fact: &Fact) -> Option<Fact> {
        Some(Fact { predicate: fact.predicate, arguments: self.objects(&fact.arguments)? })
    }

    /// Likewise for a step.
    pub fn step(&self, step: &Step) -> Option<Step> {
        Some(Step { action: step.action, arguments: self.objects(&step.arguments)? })
    }

    fn objects(&self, objects: &[ObjectId]) -> Option<Arguments> {
        objects.iter().map(|&object| self.0[object]).collect()
    }

    /// Maps as many more objects as it can by their place in the structure. The case is taken to
    /// be in `state`.
    pub(super) fn complete(
        mut self,
        domain: &Domain,
        (old, state): (&Situation, &[Fact]),
        new: &Situation,
        budget: &Budget,
    ) -> Self {
        let mut sides = [Side::new(domain, old, state), Side::new(domain, new, &new.state)];
        for (from, to) in self.0.iter_enumerated() {
            to.iter().for_each(|&to| settle(&mut sides, [from, to]));
        }
        let mut doubts = 0;
        while !budget.is_spent() {
            let favourites = favourites(&votes(sides.each_mut().map(|it| it.clues(budget))));
            let mut count = favourites.iter().take_while(|(lead, _)| *lead >= SURE_LEAD).count();
            if favourites.is_empty() {
                break;
            } else if count == 0 {
                count = 2usize.saturating_pow(doubts / PATIENCE);
                doubts += 1;
            }
            for &(_, [from, to]) in favourites.iter().take(count) {
                self.0[from] = Some(to);
                settle(&mut sides, [from, to]);
            }
        }
        self
    }
}

/// An object of the case, and one of the problem.
type Pair = [ObjectId; 2];

/// Each clue with an object that has it, in order.
type Clues = Vec<(u64, ObjectId)>;

/// The case or the problem, as a graph.
struct Side<'a> {
    map: Vec<Edge<'a>>,
    /// The state and the goals.
    rest: Vec<Edge<'a>>,
    colours: Colours,
    is_open: IndexVec<ObjectId, bool>,
}

impl<'a> Side<'a> {
    fn new(domain: &Domain, situation: &'a Situation, state: &'a [Fact]) -> Self {
        Self {
            map: edges(domain, "map", &situation.map),
            rest: [edges(domain, "state", state), edges(domain, "goal", &situation.goals)].concat(),
            colours: sorts(situation),
            is_open: index_vec![true; situation.objects.len()],
        }
    }

    /// What is known about the objects that are not settled.
    fn clues(&mut self, budget: &Budget) -> Clues {
        let Self { map, rest, colours, is_open } = self;
        for edges in [&mut *map, &mut *rest] {
            edges.retain(|edge| edge.objects.iter().any(|&object| is_open[object]));
        }
        let facts = map.iter().chain(&*rest).flat_map(|edge| edge.clues(colours));
        let mut clues: Clues =
            facts.filter(|it| is_open[it.0]).map(|(it, clue)| (clue, it)).collect();
        let all = [&map[..], &rest[..]].concat();
        for (edges, depths) in [(&*map, 0..MAP_DEPTH), (&all, MAP_DEPTH..MAP_DEPTH + DEPTH)] {
            let mut deep = colours.clone();
            for depth in depths {
                let refined = refine(&deep, edges);
                for object in is_open.indices().filter(|&it| is_open[it]) {
                    deep[object] = refined[object];
                    clues.push((hash::pair(depth, deep[object]), object));
                }
                budget.spend((edges.len() + colours.len() / 4) as u64);
            }
        }
        budget.spend(CLUE_WORK * clues.len() as u64);
        clues.sort_unstable();
        clues.dedup();
        clues
    }
}

/// Gives both objects a colour that no other has.
fn settle(sides: &mut [Side; 2], pair: Pair) {
    for (side, object) in sides.iter_mut().zip(pair) {
        side.colours[object] = hash::pair(0, pair[0].raw().into());
        side.is_open[object] = false;
    }
}

/// Each pair that shares a clue, with its votes, the strongest first.
fn votes([old, new]: [Clues; 2]) -> Vec<(i64, Pair)> {
    let [old, new] = [&old, &new].map(|clues| clues.chunk_by(|a, b| a.0 == b.0));
    let mut votes = FxHashMap::<Pair, i64>::default();
    for (old, new) in old.merge_join_by(new, |a, b| a[0].0.cmp(&b[0].0)).filter_map(|it| it.both())
    {
        let rivals = old.len().max(new.len());
        let vote = |(from, to): (&(u64, ObjectId), &(u64, ObjectId))| {
            *votes.entry([from.1, to.1]).or_default() += UNIQUE / rivals as i64;
        };
        match rivals <= MOST_RIVALS {
            true => iproduct!(old, new).for_each(vote),
            false => old.iter().zip(new).for_each(vote),
        }
    }
    let votes = votes.into_iter().map(|(pair, votes)| (votes, pair));
    votes.sorted_unstable_by_key(|&(votes, pair)| (-votes, pair)).collect()
}

/// The pairs in which each is the other's first choice, by their lead over any second choice.
fn favourites(votes: &[(i64, Pair)]) -> Vec<(i64, Pair)> {
    // For each side's objects, the first choice, and the votes for the second.
    let mut choices = FxHashMap::<(usize, ObjectId), (Pair, Option<i64>)>::default();
    for &(votes, pair) in votes {
        for key in pair.into_iter().enumerate() {
            let second = |choice: &mut (Pair, Option<i64>)| choice.1 = choice.1.or(Some(votes));
            choices.entry(key).and_modify(second).or_insert((pair, None));
        }
    }
    let lead = |&(votes, pair): &(i64, Pair)| {
        let [old, new] = [0, 1].map(|side| choices[&(side, pair[side])]);
        (old.0 == pair && new.0 == pair).then(|| (votes - old.1.max(new.1).unwrap_or(0), pair))
    };
    votes.iter().filter_map(lead).sorted_by_key(|&(lead, _)| -lead).collect()
}
