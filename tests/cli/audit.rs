//! `audit`, and its page.

use crate::scratch::{Scratch, list};

#[test]
fn an_audit_gives_a_verdict_and_changes_nothing() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = scratch.bytes("g.mem");
    for metric in ["work", "time", "quality", "size"] {
        let run = scratch.run(&format!("audit -m g.mem --metric {metric}")).exits(0);
        assert!(run.stdout.starts_with("The knowledge "), "{}", run.stdout);
        run.prints("Measured on 5 problems").prints("skill-1");
    }
    assert_eq!(scratch.bytes("g.mem"), before);
}

#[test]
fn a_trial_takes_the_work_that_a_frozen_solve_takes() {
    let scratch = Scratch::seasoned_greenhouse();
    let audit = scratch.json("audit 8.pddl -m g.mem");
    let solved = scratch.json("solve 8.pddl -m g.mem --frozen");
    let solution = &solved["answers"][0]["solution"];
    assert_eq!(audit["with"]["work"].as_f64(), solution["work"].as_f64());
    assert_eq!(audit["with"]["loss"], solution["cost"]);
    assert!(audit["utility"]["mean"].as_f64() > Some(0.0));
    assert_eq!(list(&audit["items"]).len(), scratch.items("g.mem").len());
}

#[test]
fn the_page_stands_alone_and_keeps_names_as_text() {
    let scratch = Scratch::greenhouse();
    for file in ["domain.pddl", "1.pddl", "2.pddl"] {
        scratch.edit(file, file, "planted", "planted<script>");
    }
    scratch.run("learn domain.pddl 1.pddl 2.pddl -m g.mem").exits(0);
    scratch.run("audit -m g.mem --html a.html").exits(0).says("a.html");
    let page = scratch.text("a.html");
    assert!(page.contains("planted&#60;script&#62;") && page.matches("<svg").count() == 2);
    assert!(["<script", "src=", "href=", "url("].iter().all(|text| !page.contains(text)));
}

#[test]
fn bad_requests_are_refused_by_name() {
    let scratch = Scratch::seasoned_greenhouse();
    scratch.run("audit -m none.mem").exits(31).says("none.mem does not exist");
    scratch.run("audit -m g.mem --metric joy").exits(2).says("work, time, quality, size");
    scratch.run("audit -m g.mem --html g.mem").exits(2).says("will not write over g.mem");
    scratch.run("audit -m g.mem --html no/a.html").exits(32).says("no/a.html");
}

#[test]
fn a_sample_that_nothing_solves_ends_by_itself() {
    let scratch = Scratch::greenhouse();
    scratch.add_endless_problem();
    scratch.run("solve pigeons.pddl crowded.pddl -m p.mem --time-limit 0.5");
    scratch.run("audit pigeons.pddl crowded.pddl -m p.mem").exits(12).says("name easier ones");
}
