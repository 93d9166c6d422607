//! On random domains, knowledge changes neither what is solvable nor that plans are valid.

use fastrand::Rng;
use itertools::Itertools;
use seasoned_planning::{Example, Kinds, Options, Outcome, Solver};
use utility::Budget;

use crate::{Pupil, each};

const PREDICATES: [(&str, usize); 6] =
    [("flag", 0), ("mark", 1), ("spot", 1), ("tie", 2), ("pos", 2), ("map", 2)];

/// An atom of the first `predicates` predicates. The last one is never in an effect.
fn atom(random: &mut Rng, predicates: usize, terms: &[&str]) -> String {
    let (name, arity) = PREDICATES[random.usize(..predicates)];
    format!("({name} {})", (0..arity).map(|_| terms[random.usize(..terms.len())]).join(" "))
}

fn literals(random: &mut Rng, predicates: usize, negated_one_in: u8) -> String {
    let literal = |random: &mut Rng| {
        let atom = atom(random, predicates, &["?x", "?y", "?z", "?x", "?y", "home"]);
        if random.u8(..negated_one_in) == 0 { format!("(not {atom})") } else { atom }
    };
    (0..random.usize(1..4)).map(|_| literal(random)).join(" ")
}

fn domain(random: &mut Rng) -> String {
    let actions = (0..4).map(|number| {
        let (needs, effects) = match (number, literals(random, 6, 6), literals(random, 4, 3)) {
            (0, _, _) => ("(pos ?x ?y) (map ?y ?z)".to_owned(), "(not (pos ?x ?y)) (pos ?x ?z)".to_owned()),
            (_, needs, effects) => (needs, effects),
        };
        let gate = if number == 0 && random.bool() { "(spot ?z)" } else { "" };
        format!("(:action a{number} :parameters (?x ?y ?z) :precondition (and {needs} {gate}) :effect (and {effects}))")
    });
    let actions = actions.collect_vec().join("\n");
    format!(
        "(:constants home) (:predicates (flag) (mark ?x) (spot ?x) (tie ?x ?y) (pos ?x ?y) (map ?x ?y)) {actions}"
    )
}

fn problem(random: &mut Rng) -> String {
    let objects = ["home", "o0", "o1"];
    let facts =
        (0..12).map(|_| atom(random, 6, &objects)).filter(|it| !it.starts_with("(pos")).join(" ");
    let goals = (0..random.usize(1..4)).map(|_| atom(random, 5, &objects)).join(" ");
    let ban = if random.u8(..4) == 0 {
        format!("(not {})", atom(random, 6, &objects))
    } else {
        String::new()
    };
    let places = each(0..2, |it| format!("(pos o{it} home)"));
    format!("(:objects o0 o1) (:init {facts} {places}) (:goal (and {goals} {ban}))")
}

#[test]
fn knowledge_agrees_with_plain_search() {
    let mut random = Rng::with_seed(3);
    let mut solved_by_skills = 0;
    for _ in 0..250 {
        let text = domain(&mut random);
        let mut pupil = Pupil::new(&text);
        let problems = (0..8).map(|_| pupil.problem(&problem(&mut random))).collect_vec();
        let examples =
            problems[..2].iter().map(|problem| Example { source: "a lesson", problem, plan: None });
        let budget = Budget::default();
        budget.within(300_000, || pupil.learn(&examples.collect_vec(), &budget));
        for problem in &problems {
            let plain =
                pupil.attempt(problem, Options { kinds: Kinds::NONE, ..Options::default() });
            match (plain, pupil.attempt(problem, Options { retain: true, ..Options::default() })) {
                (Outcome::Solved(_), Outcome::Solved(it)) => {
                    assert_eq!(pddl::validate(&pupil.domain, problem, &it.plan), Ok(it.cost));
                    solved_by_skills +=
                        usize::from(it.solver == Solver::Skills && !it.plan.is_empty());
                }
                (Outcome::Unsolvable { .. }, Outcome::Unsolvable { .. }) => {}
                outcomes => panic!("{outcomes:?} in {text}"),
            }
        }
    }
    assert!(solved_by_skills > 100, "only {solved_by_skills}");
}
