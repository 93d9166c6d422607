//! Plans.

use crate::{ActionId, Arguments};

/// An action applied to objects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The action.
    pub action: ActionId,
    /// One object a parameter.
    pub arguments: Arguments,
}

/// Steps in the order of their execution.
pub type Plan = Vec<Step>;
