//! A memory follows the structure of its domain, not the name or the bytes.

use serde_json::Value;

use crate::scratch::{Scratch, list};

/// Each makes plans for the original domain invalid, or shifts the indices that items refer to.
const EDITS: [(&str, &str); 5] = [
    ("(tap-at ?tile))", "(tap-at ?tile) (hand-free))"),
    ("(robot-at ?to))", "(robot-at ?to) (not (watered-lately)))"),
    (
        "(not (uncovered ?bed)) (tucked-in ?bed)",
        "(not (uncovered ?bed)) (not (watered-lately)) (tucked-in ?bed)",
    ),
    ("(growing ?bed) (uncovered ?bed))", "(growing ?bed) (uncovered ?bed) (watered-lately))"),
    ("(:action roll", "(:action hum :parameters () :effect (hand-free)) (:action roll"),
];

fn write_edited_domain(scratch: &Scratch, (old, new): (&str, &str)) {
    scratch.edit("domain.pddl", "edited.pddl", "(:predicates", "(:predicates (watered-lately)");
    let prime = "(:action prime :parameters () :effect (watered-lately)) (:action water";
    scratch.edit("edited.pddl", "edited.pddl", "(:action water", prime);
    scratch.edit("edited.pddl", "edited.pddl", old, new);
}

fn ids(items: &[Value], test: impl Fn(&Value) -> bool) -> Vec<&str> {
    items.iter().filter(|item| test(item)).map(|item| item["id"].as_str().unwrap()).collect()
}

#[test]
fn no_plan_is_invalid_after_an_edit() {
    let scratch = Scratch::seasoned_greenhouse();
    for edit in EDITS {
        write_edited_domain(&scratch, edit);
        for mode in ["--frozen", "--seed=1"] {
            let run =
                scratch.run(&format!("solve edited.pddl 3.pddl -m g.mem {mode} --plan-file plan"));
            run.exits(0).says("the domain was edited");
            scratch.run("validate edited.pddl 3.pddl plan").exits(0);
        }
    }
}

#[test]
fn an_edit_retires_only_what_rests_on_it_until_it_is_undone() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = scratch.items("g.mem");
    let lowers_cloche =
        |item: &Value| item["description"].as_str().unwrap().contains("lower-cloche");
    let is_outdated = |item: &Value| item["outdated"] == true;
    let mut affected = ids(&before, lowers_cloche);
    assert!(!affected.is_empty() && affected.len() < before.len());

    write_edited_domain(&scratch, EDITS[2]);
    scratch.run("solve edited.pddl 1.pddl -m g.mem").exits(0).says("retires");
    let edited = scratch.items("g.mem");
    let mut outdated = ids(&edited, is_outdated);
    outdated.sort_unstable();
    affected.sort_unstable();
    assert_eq!(outdated, affected);
    scratch.run("show -m g.mem").exits(0).prints("retired by an edit");

    scratch.run("solve domain.pddl 1.pddl -m g.mem").exits(0);
    let undone = scratch.items("g.mem");
    assert!(ids(&undone, is_outdated).iter().all(|id| !affected.contains(id)));
}

#[test]
fn a_new_name_case_or_layout_is_no_edit() {
    let scratch = Scratch::seasoned_greenhouse();
    let disguise = |name| scratch.text(name).replace("greenhouse", "up_42").to_uppercase();
    scratch
        .write("renamed.pddl", disguise("domain.pddl").replace("?TILE", "?x").replace("  ", "\t"));
    scratch.write("problem.pddl", disguise("6.pddl"));
    let original = scratch.json("solve domain.pddl 6.pddl -m g.mem --frozen");
    let run = scratch.run("solve renamed.pddl problem.pddl -m g.mem --frozen --json").exits(0);
    assert_eq!(run.stderr, "");
    let used = &run.json()["answers"][0]["knowledge"]["used"];
    assert!(!list(used).is_empty());
    assert_eq!(*used, original["answers"][0]["knowledge"]["used"]);
}

#[test]
fn an_unrelated_domain_is_refused() {
    let scratch = Scratch::seasoned_greenhouse();
    scratch.add_endless_problem();
    let before = scratch.bytes("g.mem");
    for verb in ["solve", "learn"] {
        let run = scratch.run(&format!("{verb} pigeons.pddl crowded.pddl -m g.mem"));
        run.exits(31).says("greenhouse").says("pigeons");
    }
    assert!(scratch.bytes("g.mem") == before);
}
