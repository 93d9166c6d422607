//! Macros, after Markovitch & Scott's FUNES: runs of moves from solutions, which later searches
//! take as single moves.
//!
//! A [`MacroLearner`] picks the runs, and [`WithMacros`] adds them to any
//! [`Space`](crate::search::Space). Only retrieval differs: a [`MacroTable`] looks runs up by the
//! state that they start from, and a PDDL [`Macro`] is matched on the facts of a state.
//!
//! ```
//! use seasoned_planning::macros::{Acquisition, MacroLearner, MacroTable, WithMacros};
//! use seasoned_planning::search::{Mode, Outcome, Search, Space};
//! use utility::Budget;
//!
//! /// Walk along a line to a place.
//! struct Line(i32);
//!
//! impl Space for Line {
//!     type State = i32;
//!     type Move = i32;
//!
//!     fn is_goal(&self, &place: &i32) -> bool {
//!         place == self.0
//!     }
//!
//!     fn moves(&mut self, _: &i32, moves: &mut Vec<i32>, _: &Budget) {
//!         moves.extend([-1, 1]);
//!     }
//!
//!     fn apply(&mut self, place: &i32, step: i32, _: &Budget) -> i32 {
//!         place + step
//!     }
//! }
//!
//! let budget = Budget::default();
//! let mut learner = MacroLearner::new(Acquisition::ToGoal, usize::MAX);
//! let runs = learner.learn_runs(&mut Line(9), 0, &[[1]; 9], |&it| 9 - it as u64, &budget);
//! let table: MacroTable<_, _> = runs.iter().collect();
//!
//! let mut search = Search::new(WithMacros::new(Line(10), &table), 2, Mode::Eager);
//! let Outcome::Solved(path) = search.advance(&budget) else { panic!() };
//! assert_eq!((path.len(), search.space().legs(&path).concat()), (2, vec![1; 8]));
//! ```

mod acquisition;
mod lessons;
mod matcher;
mod schema;
mod space;
mod table;

pub use acquisition::{Acquisition, MacroLearner};
pub(crate) use lessons::{ground_macros, lifted_macros};
pub(crate) use matcher::MacroMatcher;
pub use schema::{Macro, Map};
pub use space::{Decision, Macros, Move, WithMacros};
pub use table::{MacroTable, Run};
