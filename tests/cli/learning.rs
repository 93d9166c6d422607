//! The main job: what is learned is kept, shown and used.

use std::fs;

use itertools::Itertools;

use crate::scratch::{Scratch, in_repository, list};

#[test]
fn the_greenhouse_stream_ends_with_skills_solving_its_largest_day() {
    let scratch = Scratch::greenhouse();
    std::os::unix::fs::symlink(in_repository("examples/greenhouse/problems"), scratch.path("all"))
        .unwrap();
    let solved = scratch.json("solve domain.pddl all -m g.mem --output plans");
    let last = &solved["answers"][11];
    assert_eq!(last["solution"]["solver"], "skills");
    assert!(last["knowledge"]["record"]["used"].as_i64() >= last["size"]["goals"].as_i64());
    scratch.run("validate domain.pddl 12.pddl plans/day-12.plan").exits(0);
}

#[test]
fn small_problems_teach_enough_for_a_large_one() {
    let scratch = Scratch::seasoned_greenhouse();
    let run = scratch.run("solve domain.pddl 10.pddl -m g.mem --frozen");
    run.exits(0).says("Solved by skills").says("Used skill-");
}

#[test]
fn knowledge_none_is_search_alone() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = scratch.items("g.mem");
    let solved = scratch.json("solve domain.pddl 3.pddl -m g.mem --knowledge none");
    assert_eq!(solved["answers"][0]["solution"]["solver"], "search");
    assert_eq!(scratch.items("g.mem"), before);
}

#[test]
fn show_needs_no_other_file() {
    let scratch = Scratch::seasoned_greenhouse();
    fs::remove_file(scratch.path("domain.pddl")).unwrap();
    let run = scratch.run("show -m g.mem").exits(0);
    run.prints("greenhouse: ").prints("from 5 problems").prints("(watered ").prints("skill-2");
    let one = scratch.run("show skill-1 -m g.mem").exits(0).prints("skill-1").prints("; from ");
    assert!(!one.stdout.contains("skill-2"));
    scratch.run("show skill-999 -m g.mem").exits(31).says("skill-999");
}

#[test]
fn a_later_learn_adds_and_keeps_every_id() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = scratch.items("g.mem");
    let learned = scratch.json("learn 5.pddl 6.pddl -m g.mem");
    assert_eq!([&learned["problems"], &learned["remembered"]], [2, 4]);
    assert_eq!(scratch.json("show -m g.mem")["problems_seen"], 6);
    let after = scratch.items("g.mem");
    assert_eq!(after.len(), before.len() + list(&learned["learned"]).len());
    for old in before {
        assert!(after.iter().any(|new| new["id"] == old["id"] && new["origin"] == old["origin"]));
    }
}

#[test]
fn the_same_inputs_and_seed_give_the_same_memory_and_plan() {
    let [first, second] = [(); 2].map(|()| {
        let scratch = Scratch::seasoned_greenhouse();
        let plan = scratch.run("solve domain.pddl 7.pddl -m g.mem --seed 7").exits(0).stdout;
        (plan, scratch.items("g.mem"))
    });
    assert_eq!(first, second);
}

#[test]
fn a_frozen_answer_does_not_depend_on_the_problems_before_it() {
    let scratch = Scratch::seasoned_greenhouse();
    let solved = scratch.json("solve domain.pddl 7.pddl 6.pddl 7.pddl -m g.mem --frozen");
    assert_eq!(solved["answers"][0]["solution"], solved["answers"][2]["solution"]);
}

#[test]
fn plans_pair_with_the_problem_of_their_name_or_the_only_one() {
    let scratch = Scratch::greenhouse();
    scratch.run("solve domain.pddl 1.pddl 2.pddl --knowledge none --output plans").exits(0);
    scratch.write("by-hand.txt", scratch.text("plans/2.plan"));
    assert_eq!(scratch.json("learn domain.pddl days plans -m a.mem")["plans"], 2);
    assert_eq!(scratch.json("learn domain.pddl 2.pddl by-hand.txt -m b.mem")["plans"], 1);
    assert!(
        scratch.items("b.mem").iter().any(|item| item["origin"].to_string().contains("by-hand"))
    );
}

#[test]
fn learn_goes_on_without_a_bad_file_and_names_it() {
    let scratch = Scratch::greenhouse();
    scratch.write("days/2.plan", "(roll a1 a2)");
    scratch
        .run("learn domain.pddl days -m g.mem")
        .exits(1)
        .says("days/2.plan")
        .prints("4 problems");
    assert!(!scratch.items("g.mem").is_empty());
}

#[test]
fn reviews_come_at_powers_of_two_and_the_sample_is_bounded() {
    let scratch = Scratch::greenhouse();
    scratch.add_stream("stream", 70);
    let solved = scratch.json("solve domain.pddl stream -m g.mem");
    let sizes = list(&solved["reviews"]).iter().map(|review| &review["problems"]).collect_vec();
    assert_eq!(sizes, [1, 2, 4, 8, 16, 32, 48]);
    assert!(list(&scratch.json("solve domain.pddl stream -m g.mem")["reviews"]).is_empty());
}
