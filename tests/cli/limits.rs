//! Limits and signals end a run in good order. No test here measures time: a run that ignored its
//! limit would simply never end.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::scratch::{Run, Scratch, list};

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn wait_until(is_ready: impl Fn() -> bool) {
    for _ in 0..6000 {
        if is_ready() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("the run never got that far");
}

#[test]
fn a_search_that_grows_meets_the_memory_limit() {
    let scratch = Scratch::greenhouse();
    scratch.add_endless_problem();
    scratch.run("solve pigeons.pddl crowded.pddl --knowledge none --memory-limit 20").exits(22);
}

#[test]
fn the_time_limit_covers_a_pipe_that_never_delivers() {
    let scratch = Scratch::greenhouse();
    let mut child = scratch.spawn("solve domain.pddl /dev/stdin --time-limit 0.2");
    let _held_open = child.stdin.take();
    Run::of(child).exits(23).says("time limit");
}

#[test]
fn a_hard_problem_does_not_starve_those_after_it() {
    let scratch = Scratch::greenhouse();
    scratch.add_endless_problem();
    scratch.write("easy.pddl", "(define (problem easy) (:domain pigeons) (:goal (and)))");
    let run = scratch.run("solve pigeons.pddl crowded.pddl easy.pddl --time-limit 2 --json");
    let solved = run.exits(23).json();
    assert_eq!(solved["answers"][0]["error"]["status"], "out-of-time");
    assert_eq!(solved["answers"][1]["solution"]["steps"], 0);
}

#[test]
fn anytime_ends_at_the_limit_with_a_plan_for_every_problem() {
    let scratch = Scratch::greenhouse();
    scratch.run("solve domain.pddl 2.pddl 3.pddl --anytime --time-limit 4 --output plans").exits(0);
    assert_eq!(scratch.list("plans"), ["2.plan", "3.plan"]);
}

#[test]
fn an_interrupt_with_nothing_to_show_is_130() {
    let scratch = Scratch::greenhouse();
    scratch.add_endless_problem();
    for signal in [Signal::INT, Signal::TERM] {
        // The old plan goes only after the handlers are in place.
        scratch.write("plan", "");
        let child = scratch.spawn("solve pigeons.pddl crowded.pddl --plan-file plan");
        wait_until(|| !scratch.path("plan").exists());
        send(&child, signal);
        Run::of(child).exits(130).says("interrupted");
    }
}

#[test]
fn an_interrupted_stream_keeps_what_it_learned() {
    let scratch = Scratch::greenhouse();
    scratch.add_stream("stream", 3000);
    let mut child = scratch.spawn("solve domain.pddl stream -m g.mem");
    // The rest of the lines cannot fit in the pipe, so the run is still going.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("p3.pddl")));
    send(&child, Signal::INT);
    assert!(lines.any(|line| line.contains("The run ended with")));
    Run::of(child).exits(130);
    let contents = scratch.json("show -m g.mem");
    assert!(contents["problems_seen"].as_u64() >= Some(3));
    assert!(!list(&contents["items"]).is_empty());
}

#[test]
fn interrupted_learning_keeps_what_it_learned() {
    let scratch = Scratch::greenhouse();
    let child = scratch.spawn("learn . -m g.mem --json");
    wait_until(|| scratch.path("g.mem").exists() && !scratch.items("g.mem").is_empty());
    send(&child, Signal::INT);
    let learned = Run::of(child).exits(0).json();
    assert_eq!(scratch.items("g.mem").len(), list(&learned["learned"]).len());
    scratch.run("solve 3.pddl -m g.mem --frozen").exits(0);
}
