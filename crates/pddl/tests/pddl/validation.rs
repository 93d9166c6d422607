//! What the validator accepts, and what it blames.

use crate::{DELIVERY, POST, ROUND, cost, edited};

#[test]
fn a_flaw_names_its_step_and_its_condition() {
    let cases = [
        ("(load b depot)", "step 1 (load b depot): b is not a van"),
        ("(load v ash)", "step 1 (load v ash): the precondition (at v ash) does not hold"),
        (
            "(drive v depot ash) (drive v ash oak)",
            "step 2 (drive v ash oak): the precondition (not (remote oak)) does not hold",
        ),
        (
            "(drive v depot ash) (drive v ash depot)",
            "step 2 (drive v ash depot): the cost (toll ash depot) has no value",
        ),
        ("", "the goal (at v elm) does not hold at the end"),
        (
            "(drive v depot ash) (drive v ash elm)",
            "the goal (or (not (not (at p elm))) (in p v)) does not hold at the end",
        ),
    ];
    for (plan, expected) in cases {
        assert_eq!(cost(POST, ROUND, plan).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_quantifier_is_blamed_by_its_counterexample_if_it_has_one() {
    for (goal, blamed) in [
        ("(forall (?x - vehicle) (at ?x elm))", "(at b elm)"),
        ("(not (exists (?t - town) (at b ?t)))", "(not (at b depot))"),
        ("(exists (?p - parcel) (in ?p b))", "(exists (?p - parcel) (in ?p b))"),
    ] {
        let (domain, problem) = edited("(at v elm)", goal);
        let flaw = cost(&domain, &problem, DELIVERY).unwrap_err();
        assert_eq!(flaw.to_string(), format!("the goal {blamed} does not hold at the end"));
    }
}

#[test]
fn the_cost_follows_the_metric() {
    for (old, new, expected) in [
        ("(= (total-cost) 0)", "(= (total-cost) 10)", 11.7),
        ("(= (total-cost) 0)", "", 1.7),
        ("(at q ash)", "(at q elm)", 1.6),
        ("(:metric minimize (total-cost))", "", 3.0),
    ] {
        let (domain, problem) = edited(old, new);
        assert_eq!(cost(&domain, &problem, DELIVERY).unwrap(), expected);
    }
}

#[test]
fn effects_read_the_old_state_and_add_last() {
    let domain = "(define (domain lamp) (:predicates (on) (whole))
        (:action flip :effect (and (when (on) (not (on))) (when (not (on)) (on))
                                   (whole) (not (whole)))))";
    let problem = "(define (problem p) (:goal (and (on) (whole))))";
    let is_valid = |flips| cost(domain, problem, &"(flip)".repeat(flips)).is_ok();
    assert_eq!([1, 2, 3].map(is_valid), [true, false, true]);
}

#[test]
fn an_object_belongs_to_every_parent_and_a_parameter_takes_any_type_listed() {
    let domain = "(define (domain d) (:types duck - flier duck - swimmer stone)
        (:action fly :parameters (?x - flier))
        (:action dip :parameters (?x - (either swimmer stone))))";
    let problem = "(define (problem p) (:objects d - duck s - stone f - flier) (:goal (and)))";
    assert!(cost(domain, problem, "(fly d) (dip d) (dip s)").is_ok());
    let flaw = cost(domain, problem, "(dip f)").unwrap_err();
    assert_eq!(flaw.to_string(), "step 1 (dip f): f is not a (either stone swimmer)");
}

/// Trying every binding would take 10^13 tests a step.
#[test]
fn quantifiers_follow_the_facts() {
    let domain = "(define (domain d) (:predicates (at ?x) (next ?x ?y))
        (:action leap :effect (forall (?z ?y ?x)
          (when (and (at ?x) (next ?x ?y) (next ?y ?z)) (and (not (at ?x)) (at ?z))))))";
    assert_eq!(cost(domain, &chain("(at c20000)"), &"(leap)".repeat(10_000)).unwrap(), 10_000.0);
}

/// A pass over the axioms for each link would take 10^8 tests.
#[test]
fn a_recursive_axiom_follows_the_facts() {
    let domain = "(define (domain d) (:predicates (at ?x) (next ?x ?y) (ahead ?x))
        (:derived (ahead ?x) (or (at ?x) (exists (?y) (and (ahead ?y) (next ?y ?x))))))";
    assert_eq!(cost(domain, &chain("(ahead c20000)"), "").unwrap(), 0.0);
}

/// A problem that starts at one end of 20,000 links.
fn chain(goal: &str) -> String {
    let objects: String = (0..=20_000).map(|n| format!("c{n} ")).collect();
    let links: String = (0..20_000).map(|n| format!("(next c{n} c{})", n + 1)).collect();
    format!("(define (problem p) (:objects {objects}) (:init (at c0) {links}) (:goal {goal}))")
}
