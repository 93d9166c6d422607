//! Stuffs a planning memory with correct but useless items, to see what they cost.
//!
//! `cargo run --release --example stuffing -- DOMAIN MEMORY`

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use fastrand::Rng;
use itertools::Itertools;
use seasoned::pddl::{self, Atom, Change, Domain, Source, Term};
use seasoned::planning::cases::Probe;
use seasoned::planning::lifted::substitute;
use seasoned::planning::search::StepPattern;
use seasoned::planning::search_rules::Verdict;
use seasoned::planning::{Case, Item, Knowledge, Macro, Place, Rule, SearchRule, Skill, SkillStep};
use seasoned::utility::Budget;
use seasoned::{Inputs, Memory};

const ORIGIN: &str = "stuffing";

#[derive(Parser)]
struct Arguments {
    domain: PathBuf,
    memory: PathBuf,
    /// How many items to add. All are active
    #[arg(long, default_value_t = 100_000)]
    items: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { domain, memory, items } = Arguments::parse();
    let inputs = Inputs::gather([domain])?;
    let added = Memory::open(memory)?.adopt(&inputs, |domain| junk(domain, items), |_| {})?;
    println!("Added {} items.", added.len());
    Ok(())
}

/// About equally many skills, macros, search rules and cases, and what goal orders there can be.
fn junk(domain: &Domain, count: usize) -> Knowledge {
    let (mut random, mut seen) = (Rng::with_seed(0), HashSet::new());
    let mut knowledge = Knowledge { rules: idle_orders(domain), ..Knowledge::default() };
    let detours = std::iter::repeat_with(|| detour(domain, &mut random)).flatten();
    let distinct = detours.filter(|it| seen.insert(it.clone()));
    for (number, (steps, head)) in
        distinct.take(count.saturating_sub(knowledge.rules.len())).enumerate()
    {
        match number % 4 {
            0 => knowledge.skills.push(Item::new(skill(steps, head), ORIGIN)),
            1 => {
                knowledge.macros.push(Item::new(Macro { steps, ground: None, examples: 1 }, ORIGIN))
            }
            2 => {
                let rule = SearchRule {
                    verdict: Verdict::Prefer,
                    steps,
                    goal: head,
                    conditions: vec![],
                    examples: 1,
                };
                knowledge.search_rules.push(Item::new(rule, ORIGIN));
            }
            _ => knowledge.cases.push(Item::new(empty_case(domain, number), ORIGIN)),
        }
    }
    knowledge
}

/// A few random steps whose objects coincide at random, and an atom that the last one adds.
fn detour(domain: &Domain, random: &mut Rng) -> Option<(Vec<StepPattern>, Atom)> {
    let (mut steps, mut variables) = (Vec::new(), 0);
    for _ in 0..random.usize(2..=6) {
        let action = random.usize(..domain.actions.len()).into();
        let term = |_| {
            let number = if random.u8(..3) == 0 { random.usize(..=variables) } else { variables };
            variables = variables.max(number + 1);
            Term::Variable(number.into())
        };
        steps.push(StepPattern {
            action,
            terms: (0..domain.actions[action].arity).map(term).collect(),
        });
    }
    let last = steps.last()?;
    let effect = random.choice(&domain.actions[last.action].effects)?;
    let Change::Add(atom) = &effect.change else { return None };
    let head = effect.forall.is_empty().then(|| substitute(atom, &last.terms))?;
    Some((steps, head))
}

fn skill(steps: Vec<StepPattern>, head: Atom) -> Skill {
    let step = |StepPattern { action, terms }| SkillStep {
        action,
        terms,
        gaps: [].into(),
        routes: [].into(),
    };
    Skill { head, steps: steps.into_iter().map(step).collect(), examples: 1, search_work: 0 }
}

/// A problem with nothing to do, and its empty plan.
fn empty_case(domain: &Domain, number: usize) -> Case {
    let text = format!("(define (problem p) (:objects spare-{number}) (:goal (and)))");
    let problem =
        pddl::read_problem(domain, &Source::new(ORIGIN, text)).expect("it is valid").value;
    Case::new(Probe::new(domain, &problem, &Budget::default()), Vec::new(), 0)
}

/// Orders on goals that no action adds, which are therefore never open.
fn idle_orders(domain: &Domain) -> Vec<Item<Rule>> {
    let effects = domain.actions.iter().flat_map(|action| &action.effects);
    let is_added = |predicate| {
        effects.clone().any(|it| matches!(&it.change, Change::Add(it) if it.predicate == predicate))
    };
    let goals = domain.predicates.iter_enumerated().filter(|&(id, _)| !is_added(id)).map(
        |(predicate, it)| {
            let terms = (0..it.parameters.len()).map(|number| Term::Variable(number.into()));
            Atom { predicate, terms: terms.collect() }
        },
    );
    let rank = |(goal, place)| Item::new(Rule::Rank { goal, when: None, place }, ORIGIN);
    goals.cartesian_product([Place::First, Place::Last]).map(rank).collect()
}
