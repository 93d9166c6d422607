//! A task, the plan being built in it, and its routes.

use pddl::{Domain, Problem};

use crate::execution::Execution;
use crate::routes::Routes;
use crate::task::Task;

/// Everything that practice and solving work on. The routes' caches last from attempt to attempt.
pub struct World<'a> {
    pub task: Task<'a>,
    pub execution: Execution,
    pub routes: Routes,
}

impl<'a> World<'a> {
    /// `None` if the goal is more than skills can express.
    pub fn new(domain: &'a Domain, problem: &'a Problem) -> Option<Self> {
        let (task, state) = Task::new(domain, problem)?;
        let routes = Routes::new(&task, &state);
        Some(Self { task, execution: Execution::new(state), routes })
    }
}
