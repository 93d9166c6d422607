//! One grounding for all the searches of a problem.

use std::cell::RefCell;
use std::rc::Rc;

use pddl::{Domain, Problem};
use utility::Budget;

use super::{Meter, Resumable, Task, Unreachable, ground};

/// A problem that is grounded once, by whichever of its clones is asked first. Searches that take
/// turns each carry the work a little further.
#[derive(Clone)]
pub struct Grounding<'a> {
    /// The domain of the problem.
    pub domain: &'a Domain,
    /// The problem.
    pub problem: &'a Problem,
    stage: Rc<RefCell<Stage<'a>>>,
}

enum Stage<'a> {
    Running(Resumable<'a, Result<Task, Unreachable>>),
    Done(Result<Rc<Task>, Unreachable>),
}

impl<'a> Grounding<'a> {
    /// Does no work yet.
    pub fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        let job = Resumable::new(async move |meter| ground(domain, problem, meter).await);
        Self { domain, problem, stage: Rc::new(RefCell::new(Stage::Running(job))) }
    }

    /// Works until the task is ready or the budget is spent.
    pub fn advance(&self, budget: &Budget) -> Option<Result<Rc<Task>, Unreachable>> {
        let mut stage = self.stage.borrow_mut();
        let result = match &mut *stage {
            Stage::Running(job) => job.advance(budget)?.map(Rc::new),
            Stage::Done(result) => return Some(result.clone()),
        };
        *stage = Stage::Done(result.clone());
        Some(result)
    }

    /// The task, at the price of the work that remains. Run it inside a [`Resumable`].
    pub async fn task(&self, meter: &Meter) -> Result<Rc<Task>, Unreachable> {
        let tally = Budget::default();
        loop {
            let (result, work) = tally.measure(|| tally.within(1, || self.advance(&tally)));
            meter.charge(work as usize).await;
            if let Some(result) = result {
                return result;
            }
        }
    }
}
