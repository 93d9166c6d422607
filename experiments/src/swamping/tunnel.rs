//! A synthetic domain after the planning competitions' Spanner. A fitter walks down a one-way
//! tunnel, and must mend and report the faults at its end. Each fault uses up one tool of any kind.
//!
//! The relaxation never uses a tool up, so unguided search keeps walking past them. Each kind of
//! tool and of fault has its own action, so there is always another control rule to learn.

use std::iter::repeat_with;

use fastrand::Rng;
use itertools::{Itertools, chain};
use pddl::{Domain, Problem, Source, read_domain, read_problem};

/// Enough for search to cost several times what grounding does, and few enough for a short run.
const FAULTS: usize = 4;
const BAYS: usize = 8;

/// A problem differs from the usual day by this many changes, so that cases are near each other.
const CHANGES: usize = 4;

/// How many kinds there are. A rule is about one kind of tool and one kind of fault.
#[derive(Clone, Copy)]
pub struct Kinds {
    pub tools: usize,
    pub faults: usize,
}

/// The domain, with `take-N` for each kind of tool and `report-N` for each kind of fault.
pub fn domain(kinds: Kinds) -> Domain {
    let tools = (0..kinds.tools).map(|n| format!("(tool-{n} ?t - tool)"));
    let faults = (0..kinds.faults).map(|n| format!("(fault-{n} ?f - fault)"));
    let takes = (0..kinds.tools).map(|n| {
        format!(
            "(:action take-{n} :parameters (?t - tool ?b - bay)
               :precondition (and (tool-{n} ?t) (at ?b) (lies ?t ?b))
               :effect (and (not (lies ?t ?b)) (held ?t)))"
        )
    });
    let reports = (0..kinds.faults).map(|n| {
        format!(
            "(:action report-{n} :parameters (?f - fault)
               :precondition (and (fault-{n} ?f) (mended ?f)) :effect (closed ?f))"
        )
    });
    let text = format!(
        "(define (domain tunnel) (:requirements :typing) (:types bay tool fault)
           (:predicates (at ?b - bay) (next ?a ?b - bay) (end ?b - bay) (lies ?t - tool ?b - bay)
                        (held ?t - tool) (open ?f - fault) (mended ?f - fault) (closed ?f - fault)
                        {})
           (:action walk :parameters (?from ?to - bay)
             :precondition (and (at ?from) (next ?from ?to))
             :effect (and (not (at ?from)) (at ?to)))
           (:action mend :parameters (?f - fault ?t - tool ?b - bay)
             :precondition (and (end ?b) (at ?b) (held ?t) (open ?f))
             :effect (and (not (held ?t)) (not (open ?f)) (mended ?f)))
           {})",
        chain(tools, faults).format(" "),
        chain(takes, reports).format(" "),
    );
    read_domain(&Source::new("tunnel", text)).expect("the domain is well formed").value
}

/// An endless stream of different problems, each a few changes away from one usual day.
pub fn problems(domain: &Domain, kinds: Kinds, seed: u64) -> impl Iterator<Item = Problem> {
    let mut random = Rng::with_seed(seed);
    let usual = Day::random(kinds, &mut random);
    repeat_with(move || usual.changed(kinds, &mut random)).unique().map(|day| day.problem(domain))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Day {
    /// Each tool's bay and kind, and each fault's kind.
    bays: [usize; FAULTS],
    tools: [usize; FAULTS],
    faults: [usize; FAULTS],
}

impl Day {
    fn random(kinds: Kinds, random: &mut Rng) -> Self {
        let mut draw = |bound| std::array::from_fn(|_| random.usize(..bound));
        Self { bays: draw(BAYS), tools: draw(kinds.tools), faults: draw(kinds.faults) }
    }

    fn changed(mut self, kinds: Kinds, random: &mut Rng) -> Self {
        let other = Self::random(kinds, random);
        for _ in 0..CHANGES {
            let which = random.usize(..FAULTS);
            match random.u8(..3) {
                0 => self.bays[which] = other.bays[which],
                1 => self.tools[which] = other.tools[which],
                _ => self.faults[which] = other.faults[which],
            }
        }
        self
    }

    fn problem(&self, domain: &Domain) -> Problem {
        let names = |letter, count| (0..count).map(move |n| format!("{letter}{n}")).join(" ");
        let tunnel = (0..BAYS).map(|n| format!("(next b{n} b{})", n + 1));
        let jobs = (0..FAULTS).map(|n| {
            let (bay, tool, fault) = (self.bays[n], self.tools[n], self.faults[n]);
            format!("(lies t{n} b{bay}) (tool-{tool} t{n}) (open f{n}) (fault-{fault} f{n})")
        });
        let text = format!(
            "(define (problem day) (:domain tunnel) (:objects {} - bay {} - tool {} - fault)
               (:init (at b0) (end b{BAYS}) {}) (:goal (and {})))",
            names('b', BAYS + 1),
            names('t', FAULTS),
            names('f', FAULTS),
            chain(tunnel, jobs).format(" "),
            (0..FAULTS).map(|n| format!("(closed f{n})")).format(" "),
        );
        read_problem(domain, &Source::new("day", text)).expect("the problem is well formed").value
    }
}
