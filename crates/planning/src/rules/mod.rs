//! Control rules: advice on which goal or action to take next, kept only if it is measured to pay.
//!
//! [`templates`] proposes rules, [`order`] turns them into an order on one task's goals, and
//! [`selection`] measures sets of them.

mod order;
mod rule;
mod selection;
mod templates;

pub use order::GoalOrder;
pub use rule::{Place, Rule};
pub use selection::Selection;
