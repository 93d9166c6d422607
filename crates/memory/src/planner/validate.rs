//! The verb `validate`.

use super::Inputs;
use super::reading::{read_domain, read_problem, read_valid_plan};
use crate::event::Observer;
use crate::store::Store;
use crate::{Error, Validated};

pub fn validate(inputs: &Inputs, observer: &mut Observer) -> Result<Validated, Error> {
    let (domain, _) = read_domain(inputs, &mut Store::in_ram(), observer)?;
    let (problem_input, plan_input) = inputs.problem_and_plan()?;
    let (problem, _) = read_problem(&domain, problem_input, observer)?;
    let (plan, cost) = read_valid_plan(&domain, (&problem, problem_input), plan_input)?;
    Ok(Validated { steps: plan.len(), cost })
}
