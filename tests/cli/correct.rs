//! A person's plan is what its problem gets, and cases outlast the process that retained them.

use itertools::Itertools;

use crate::scratch::Scratch;

/// It solves the first day, with a detour that any improvement would take out.
const DETOUR: &str = "(roll a1 a2)\n(roll a2 a1)\n";

/// Writes `own.plan`, the planner's plan for the first day, and `long.plan`, which it returns.
fn write_plans(scratch: &Scratch) -> String {
    scratch.run("solve domain.pddl 1.pddl --plan-file own.plan").exits(0);
    let plan = format!("{DETOUR}{}", steps(&scratch.text("own.plan")));
    scratch.write("long.plan", &plan);
    plan
}

fn steps(plan: &str) -> String {
    plan.lines().filter(|line| line.starts_with('(')).map(|line| format!("{line}\n")).join("")
}

fn answer(scratch: &Scratch, arguments: &str) -> String {
    steps(&scratch.run(&format!("solve {arguments} -m g.mem")).exits(0).stdout)
}

#[test]
fn a_correction_is_what_its_problem_gets_until_the_next() {
    let scratch = Scratch::seasoned_greenhouse();
    let plan = write_plans(&scratch);
    scratch
        .run("correct domain.pddl 1.pddl long.plan -m g.mem")
        .exits(0)
        .prints("more than the plan");

    scratch.edit("1.pddl", "same.pddl", "(path a1 a2) (path a2 a1)", "(PATH A2 A1)\n(path a1 a2)");
    scratch.edit("same.pddl", "same.pddl", "a1 a2 a3 b1", "b1 a3 a2 a1");
    scratch.edit(
        "same.pddl",
        "same.pddl",
        "(watered c2-right) (tucked-in c2-right)",
        "(tucked-in c2-right) (watered c2-right)",
    );
    scratch.run("solve days -m g.mem").exits(0);
    for arguments in
        ["1.pddl", "same.pddl", "same.pddl --frozen", "1.pddl --anytime --time-limit 5"]
    {
        assert_eq!(answer(&scratch, arguments), plan, "{arguments}");
    }

    let second = scratch.json("correct 1.pddl own.plan -m g.mem");
    assert_eq!(second["replaced"]["was_correction"], true);
    assert_eq!(second["replaced"]["steps"], plan.lines().count());
    assert_eq!(answer(&scratch, "same.pddl"), steps(&scratch.text("own.plan")));
}

#[test]
fn a_correction_teaches_skills() {
    let scratch = Scratch::greenhouse();
    write_plans(&scratch);
    scratch.run("correct domain.pddl 1.pddl own.plan -m g.mem").exits(0).prints("skills");
    scratch.run("show -m g.mem").exits(0).prints("a correction of 1.pddl");
}

#[test]
fn an_invalid_correction_names_its_step_and_stores_nothing() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = scratch.bytes("g.mem");
    scratch.write("bad.plan", "(roll a1 a2)\n(roll a1 b1)\n");
    for memory in ["g.mem", "new.mem"] {
        let run = scratch.run(&format!("correct domain.pddl 1.pddl bad.plan -m {memory}"));
        run.exits(1).says("(roll a1 b1)");
    }
    assert!(scratch.bytes("g.mem") == before && !scratch.path("new.mem").exists());
}

#[test]
fn a_correction_outlasts_an_edit_of_the_domain_only_while_it_is_valid() {
    let scratch = Scratch::greenhouse();
    let plan = write_plans(&scratch);
    scratch.run("correct domain.pddl 1.pddl long.plan -m g.mem").exits(0);

    scratch.edit(
        "domain.pddl",
        "harmless.pddl",
        "(path ?from ?to))",
        "(path ?from ?to) (path ?to ?from))",
    );
    assert_eq!(answer(&scratch, "harmless.pddl 1.pddl"), plan);

    scratch.edit("domain.pddl", "fatal.pddl", "(:predicates", "(:predicates (primed)");
    scratch.edit("fatal.pddl", "fatal.pddl", "(tap-at ?tile))", "(tap-at ?tile) (primed))");
    scratch.edit(
        "fatal.pddl",
        "fatal.pddl",
        "(:action roll",
        "(:action prime :effect (primed)) (:action roll",
    );
    assert!(answer(&scratch, "fatal.pddl 1.pddl").contains("(prime)"));
    assert_eq!(answer(&scratch, "domain.pddl 1.pddl"), plan);
}

#[test]
fn a_given_plan_becomes_a_case_that_a_later_run_adapts() {
    let scratch = Scratch::greenhouse();
    scratch.run("solve domain.pddl 5.pddl --plan-file 5.plan").exits(0);
    scratch
        .run("learn domain.pddl 5.pddl 5.plan -m g.mem --knowledge cases")
        .exits(0)
        .prints("1 case");
    scratch.edit("5.pddl", "moved.pddl", "(robot-at a1)", "(robot-at b3)");
    scratch.run("solve moved.pddl -m g.mem").exits(0).says("Solved by cases").says("case-1");

    scratch.run("learn domain.pddl 5.pddl 5.plan -m skilled.mem").exits(0);
    assert!(
        scratch
            .items("skilled.mem")
            .iter()
            .all(|item| item["origin"] != "the plan given in 5.plan")
    );
}
