//! A space in which macros are moves. It only adds moves, so a complete search stays complete.

use utility::Budget;

use crate::ground::{Lists, OperatorId};
use crate::search::{GroundSpace, Space, TaskSpace};

/// A state whose moves are being listed.
pub struct Decision<'a, S: Space> {
    /// The space that it belongs to.
    pub space: &'a S,
    /// The state.
    pub state: &'a S::State,
    /// The single moves that apply.
    pub moves: &'a [S::Move],
    /// The moves that the heuristics prefer, sorted.
    pub advice: &'a [S::Move],
    /// Charge the retrieval here.
    pub budget: &'a Budget,
}

/// A store of macros for a space.
pub trait Macros<S: Space> {
    /// Offers the number and the moves of each macro that applies, in the order to try them in.
    fn retrieve(&mut self, decision: Decision<S>, offer: impl FnMut(usize, &[S::Move]));

    /// Whether retrieval is steered by advice on later moves too.
    fn reads_ahead(&self) -> bool {
        false
    }
}

/// A move of [`WithMacros`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move<Single> {
    /// A move of the space underneath.
    Single(Single),
    /// The number of an offer of a macro.
    Macro(u32),
}

impl<Single> From<Single> for Move<Single> {
    fn from(single: Single) -> Self {
        Self::Single(single)
    }
}

/// `S` with macros, which are tried before single moves. A macro is preferred if its first move is.
pub struct WithMacros<S: Space, M> {
    space: S,
    macros: M,
    /// The moves of each offer, and the macro that made it.
    offers: Lists<S::Move>,
    offered_by: Vec<usize>,
    singles: Vec<S::Move>,
    single_advice: Vec<S::Move>,
}

impl<S: Space, M: Macros<S>> WithMacros<S, M> {
    /// Adds `macros` to `space`.
    pub fn new(space: S, macros: M) -> Self {
        let (offered_by, singles, single_advice) = Default::default();
        Self { space, macros, offers: Lists::default(), offered_by, singles, single_advice }
    }

    /// The space underneath, and the macros.
    pub fn parts(&self) -> (&S, &M) {
        (&self.space, &self.macros)
    }

    /// The single moves that each move of a path stands for.
    pub fn legs(&self, path: &[Move<S::Move>]) -> Vec<Vec<S::Move>> {
        path.iter().map(|step| singles(&self.offers, step).to_vec()).collect()
    }

    /// The numbers of the macros that have been offered so far, once for each offer.
    pub fn macros_offered(&self) -> &[usize] {
        &self.offered_by
    }

    /// The numbers of the macros on a path.
    pub fn macros_on(&self, path: &[Move<S::Move>]) -> impl Iterator<Item = usize> {
        path.iter().filter_map(|step| match *step {
            Move::Macro(offer) => Some(self.offered_by[offer as usize]),
            Move::Single(_) => None,
        })
    }
}

fn singles<'a, Single>(offers: &'a Lists<Single>, step: &'a Move<Single>) -> &'a [Single] {
    match step {
        Move::Single(single) => std::slice::from_ref(single),
        Move::Macro(offer) => &offers[*offer as usize],
    }
}

impl<S: Space, M: Macros<S>> Space for WithMacros<S, M> {
    type State = S::State;
    type Move = Move<S::Move>;

    fn is_goal(&self, state: &S::State) -> bool {
        self.space.is_goal(state)
    }

    fn moves(&mut self, state: &S::State, moves: &mut Vec<Self::Move>, budget: &Budget) {
        self.space.moves(state, &mut self.singles, budget);
        moves.extend(self.singles.drain(..).map(Move::Single));
    }

    fn reconsider(
        &mut self,
        state: &S::State,
        moves: &mut Vec<Self::Move>,
        advice: &mut Vec<Self::Move>,
        budget: &Budget,
    ) {
        let Self { space, macros, offers, offered_by, singles: own, single_advice } = self;
        own.extend(moves.drain(..).map(|step| singles(offers, &step)[0]));
        single_advice.extend(advice.drain(..).map(|step| singles(offers, &step)[0]));
        space.reconsider(state, own, single_advice, budget);
        single_advice.sort_unstable();
        let decision = Decision { space, state, moves: own, advice: single_advice, budget };
        macros.retrieve(decision, |number, run| {
            let Some(first) = run.first() else { return };
            let offer = Move::Macro(offers.push(run.iter().copied()) as u32);
            offered_by.push(number);
            moves.push(offer);
            advice.extend(single_advice.binary_search(first).map(|_| offer));
        });
        moves.extend(own.drain(..).map(Move::Single));
        advice.extend(single_advice.drain(..).map(Move::Single));
    }

    fn apply(&mut self, state: &S::State, step: Self::Move, budget: &Budget) -> S::State {
        let singles = singles(&self.offers, &step).iter();
        singles.fold(state.clone(), |state, &single| self.space.apply(&state, single, budget))
    }

    /// Each move of a macro is priced as if it were made in the macro's first state.
    fn cost(&self, state: &S::State, step: Self::Move) -> f64 {
        singles(&self.offers, &step).iter().map(|&single| self.space.cost(state, single)).sum()
    }
}

impl<S: GroundSpace<Move = OperatorId>, M: Macros<S>> GroundSpace for WithMacros<S, M> {
    fn base(&self) -> &TaskSpace {
        self.space.base()
    }

    fn admits(&self, state: &[u64], operator: OperatorId, budget: &Budget) -> bool {
        self.space.admits(state, operator, budget)
    }

    fn insists_on(&self, state: &[u64], budget: &Budget) -> Option<OperatorId> {
        self.space.insists_on(state, budget)
    }

    fn looks_beyond_one_step(&self) -> bool {
        self.macros.reads_ahead()
    }
}
