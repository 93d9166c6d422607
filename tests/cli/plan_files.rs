//! Plans go where they were asked to, and nowhere else.

use std::os::unix::fs::symlink;

use crate::scratch::Scratch;

#[test]
fn problems_of_one_name_get_a_file_each() {
    let scratch = Scratch::greenhouse();
    let problems = [("a/p.pddl", "p.plan"), ("b/p.pddl", "p-3.plan"), ("b/p-2.pddl", "p-2.plan")];
    for (day, (problem, _)) in (1..).zip(problems) {
        scratch.write(problem, scratch.text(&format!("{day}.pddl")));
    }
    scratch.run("solve domain.pddl a b --output out/plans").exits(0);
    assert_eq!(scratch.list("out/plans").len(), 3);
    for (problem, plan) in problems {
        scratch.run(&format!("validate domain.pddl {problem} out/plans/{plan}")).exits(0);
    }
}

#[test]
fn no_input_and_no_memory_is_written_over() {
    let scratch = Scratch::seasoned_greenhouse();
    symlink("g.mem", scratch.path("link")).unwrap();
    let contents = || ["1.pddl", "domain.pddl", "g.mem"].map(|name| scratch.bytes(name));
    let before = contents();
    for target in ["1.pddl", "days/../domain.pddl", "./g.mem", "g.mem-wal", "link"] {
        let run = scratch.run(&format!("solve domain.pddl 1.pddl -m g.mem --plan-file {target}"));
        run.exits(2).says("will not write");
    }
    scratch.run("solve domain.pddl 1.pddl -m new.mem --plan-file ./new.mem").exits(2);
    assert_eq!(contents(), before);
}

#[test]
fn a_failed_solve_leaves_no_older_plan() {
    let scratch = Scratch::greenhouse();
    scratch.edit("1.pddl", "dry.pddl", "(tap-at a3)", "");
    for (files, code) in [
        ("domain.pddl dry.pddl", 11),
        ("domain.pddl absent.pddl", 31),
        ("absent.pddl 1.pddl", 31),
        ("domain.pddl 1.pddl -m absent.mem --frozen", 31),
    ] {
        scratch.write("plan", "(an older plan)");
        scratch.run(&format!("solve {files} --plan-file plan")).exits(code);
        assert!(!scratch.path("plan").exists(), "{files}");
    }
}

#[test]
fn a_link_is_written_through() {
    let scratch = Scratch::greenhouse();
    symlink("real.plan", scratch.path("link")).unwrap();
    scratch.run("solve domain.pddl 1.pddl --plan-file link").exits(0);
    scratch.run("validate domain.pddl 1.pddl real.plan").exits(0);
}

#[test]
fn other_problems_and_memories_are_not_written_over() {
    let scratch = Scratch::seasoned_greenhouse();
    for target in ["2.pddl", "g.mem"] {
        let before = scratch.bytes(target);
        scratch.run(&format!("solve domain.pddl 1.pddl --plan-file {target}")).exits(2);
        assert_eq!(scratch.bytes(target), before);
    }
}

#[test]
fn a_slip_in_the_command_does_not_cost_a_folder_of_plans() {
    let scratch = Scratch::greenhouse();
    scratch.run("solve domain.pddl 1.pddl 2.pddl --output out").exits(0);
    scratch.run("solve domain.pddl 1.pddl 2.pddl --output out -m typo.mem --frozen").exits(31);
    scratch.run("solve typo.pddl 1.pddl 2.pddl --output out").exits(31);
    assert_eq!(scratch.list("out").len(), 2);
}
