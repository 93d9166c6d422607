//! Retrieving, adapting and retaining cases, on a domain with conditional effects, axioms and costs.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use pddl::{Domain, Problem, Source, validate};
use seasoned_planning::cases::{Adaptation, Library, Probe};
use seasoned_planning::ground::Grounding;
use seasoned_planning::{Case, Kind, Kinds, Knowledge, Options, Outcome, Solution, Solver, solve};
use utility::{Budget, Retrieval};

const DOMAIN: &str = "(define (domain barge) (:types quay crate)
    (:predicates (canal ?a ?b - quay) (moored ?q - quay) (at ?c - crate ?q - quay)
                 (aboard ?c - crate) (laden))
    (:functions (total-cost))
    (:derived (laden) (exists (?c - crate) (aboard ?c)))
    (:action sail :parameters (?from ?to - quay)
      :precondition (and (moored ?from) (canal ?from ?to))
      :effect (and (not (moored ?from)) (moored ?to) (increase (total-cost) 3)
        (forall (?c - crate) (when (aboard ?c) (and (not (at ?c ?from)) (at ?c ?to))))))
    (:action load :parameters (?c - crate ?q - quay)
      :precondition (and (moored ?q) (at ?c ?q) (not (laden)))
      :effect (and (aboard ?c) (increase (total-cost) 1)))
    (:action unload :parameters (?c - crate)
      :precondition (aboard ?c)
      :effect (and (not (aboard ?c)) (increase (total-cost) 1))))";

const QUAYS: usize = 12;
const CRATES: usize = 10;

/// A ring of canals with a few more across, and where each crate is and should be.
#[derive(Clone)]
struct Harbour {
    canals: Vec<[usize; 2]>,
    barge: usize,
    crates: Vec<(usize, Option<usize>)>,
    /// Seeds the names, and the order of the file.
    spelling: u64,
}

impl Harbour {
    fn new(random: &mut Rng) -> Self {
        let mut quay = || random.usize(..QUAYS);
        let ring = (0..QUAYS).map(|it| [it, (it + 1) % QUAYS]);
        let canals = ring.chain((0..4).map(|_| [quay(), quay()])).filter(|[a, b]| a != b).collect();
        let crates = (0..CRATES).map(|_| (quay(), Some(quay()))).collect();
        Self { canals, barge: quay(), crates, spelling: 0 }
    }

    fn change(&mut self, random: &mut Rng) {
        let (which, quay) = (random.usize(..CRATES), random.usize(..QUAYS));
        match random.u8(..6) {
            0 => self.barge = quay,
            1 => self.crates[which].0 = quay,
            2 => self.crates[which].1 = None,
            3 if self.canals.len() > QUAYS => drop(self.canals.pop()),
            _ => self.crates[which].1 = Some(quay),
        }
    }

    fn problem(&self, domain: &Domain) -> Problem {
        let mut random = Rng::with_seed(self.spelling);
        let mut names = (0..QUAYS + CRATES).map(|it| format!("o{it}")).collect_vec();
        random.shuffle(&mut names);
        let (quays, crates) = names.split_at(QUAYS);
        let canals = self.canals.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let mut init =
            canals.map(|(a, b)| format!("(canal {} {})", quays[a], quays[b])).collect_vec();
        let at = |name: &String, quay: usize| format!("(at {name} {})", quays[quay]);
        init.extend(crates.iter().zip(&self.crates).map(|(name, it)| at(name, it.0)));
        init.push(format!("(moored {})", quays[self.barge]));
        let goals = crates.iter().zip(&self.crates).filter_map(|(name, it)| Some(at(name, it.1?)));
        let text = format!(
            "(define (problem day) (:domain barge) (:objects {} - quay {} - crate) (:init {})
               (:goal (and (not (laden)) {})) (:metric minimize (total-cost)))",
            quays.iter().sorted().format(" "),
            crates.iter().sorted().format(" "),
            init.iter().sorted().format(" "),
            goals.sorted().format(" "),
        );
        pddl::read_problem(domain, &Source::new("day", text)).unwrap().value
    }
}

fn domain() -> Domain {
    pddl::read_domain(&Source::new("barge", DOMAIN)).unwrap().value
}

fn solution(
    domain: &Domain,
    problem: &Problem,
    knowledge: &mut Knowledge,
    kinds: Kinds,
) -> Solution {
    let options = Options { kinds, retain: true, ..Options::default() };
    match solve(domain, problem, "day", knowledge, options, &Budget::default()) {
        Outcome::Solved(solution) => solution,
        other => panic!("{other:?}"),
    }
}

fn with_cases(domain: &Domain, problem: &Problem, knowledge: &mut Knowledge) -> Solution {
    solution(domain, problem, knowledge, Kinds::from_iter([Kind::Cases]))
}

fn case_of(domain: &Domain, problem: &Problem) -> Case {
    let mut knowledge = Knowledge::default();
    with_cases(domain, problem, &mut knowledge);
    knowledge.cases.remove(0).content
}

#[test]
fn a_changed_problem_gets_a_plan_that_is_close_to_the_old_one_under_any_names() {
    let domain = domain();
    let (mut kept, mut steps) = (0, 0);
    for (seed, spelling) in iproduct!(0..20, [0, 1]) {
        let mut random = Rng::with_seed(seed);
        let mut harbour = Harbour::new(&mut random);
        let mut library = Library::default();
        library.retain(case_of(&domain, &harbour.problem(&domain)));
        harbour.change(&mut random);
        let problem = Harbour { spelling, ..harbour }.problem(&domain);

        let (case, budget) = (&library.cases()[0], Budget::default());
        let probe = Probe::new(&domain, &problem, &budget);
        let found = library.retrieve(&domain, &probe, Retrieval::Indexed, &budget);
        let mapping = found.unwrap_or_else(|| panic!("seed {seed} finds no case")).mapping;
        let old = case.plan.iter().filter_map(|step| mapping.step(step)).collect_vec();
        let mut adaptation =
            Adaptation::new(Grounding::new(&domain, &problem), case.clone(), mapping);
        let adapted = adaptation.advance(&budget).flatten().unwrap();
        let plan = adapted.plan();
        assert!(validate(&domain, &problem, &plan).is_ok() && adapted.steps > 0, "seed {seed}");
        kept += plan.iter().filter(|step| old.contains(step)).count();
        steps += plan.len();
    }
    assert!(10 * kept > 9 * steps, "{kept} of {steps} steps are old");
}

#[test]
fn slicing_does_not_change_an_adaptation_and_shortcuts_never_spoil_it() {
    let domain = domain();
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let mut harbour = Harbour::new(&mut random);
        let case = case_of(&domain, &harbour.problem(&domain));
        (0..2).for_each(|_| harbour.change(&mut random));
        let (problem, budget) = (harbour.problem(&domain), Budget::default());
        let found = Probe::new(&domain, &problem, &budget).nearest(&domain, &[(0, &case)], &budget);
        let mapping = found.unwrap().mapping;
        let [mut whole, sliced] = [u64::MAX, 500].map(|fuel| {
            let mut adaptation =
                Adaptation::new(Grounding::new(&domain, &problem), case.clone(), mapping.clone());
            let mut turns =
                std::iter::repeat_with(|| budget.within(fuel, || adaptation.advance(&budget)));
            turns.find_map(|result| result).flatten().unwrap()
        });
        assert_eq!(whole.plan(), sliced.plan());
        budget.within(300_000, || whole.improve(&budget));
        let [after, before] =
            [whole, sliced].map(|it| validate(&domain, &problem, &it.plan()).unwrap());
        assert!(after <= before, "seed {seed}");
    }
}

#[test]
fn plans_do_not_grow_along_a_drifting_stream() {
    let (domain, mut random) = (domain(), Rng::with_seed(1));
    let (mut harbour, mut knowledge) = (Harbour::new(&mut random), Knowledge::default());
    let (mut adapted, mut scratch, mut by_cases) = (0.0, 0.0, 0);
    for day in 0..150 {
        harbour.change(&mut random);
        let problem = harbour.problem(&domain);
        let answer = with_cases(&domain, &problem, &mut knowledge);
        by_cases += usize::from(answer.solver == Solver::Cases);
        if day >= 100 {
            adapted += answer.cost;
            scratch += solution(&domain, &problem, &mut Knowledge::default(), Kinds::NONE).cost;
        }
    }
    assert!(by_cases > 100 && knowledge.cases.len() < 50, "{by_cases} by cases");
    assert!(adapted <= 1.1 * scratch, "{adapted} against {scratch}");
}

#[test]
fn the_index_finds_what_serial_retrieval_finds_for_less_work() {
    let (domain, mut random) = (domain(), Rng::with_seed(2));
    let harbours = (0..100).map(|_| Harbour::new(&mut random)).collect_vec();
    let mut library = Library::default();
    harbours.iter().for_each(|it| library.retain(case_of(&domain, &it.problem(&domain))));
    let budgets = [Retrieval::Serial, Retrieval::Indexed].map(|it| (it, Budget::default()));
    for (place, mut harbour) in harbours.into_iter().enumerate().step_by(10) {
        harbour.change(&mut random);
        let probe = Probe::new(&domain, &harbour.problem(&domain), &Budget::default());
        for (retrieval, budget) in &budgets {
            let found = library.retrieve(&domain, &probe, *retrieval, budget);
            assert_eq!(found.map(|it| it.case), Some(place), "{retrieval:?}");
        }
    }
    assert!(budgets[0].1.work() > 5 * budgets[1].1.work());
}

#[test]
fn an_unrelated_case_is_not_tried() {
    let (domain, mut random) = (domain(), Rng::with_seed(3));
    let mut knowledge = Knowledge::default();
    for _ in 0..10 {
        let problem = Harbour::new(&mut random).problem(&domain);
        assert_ne!(with_cases(&domain, &problem, &mut knowledge).solver, Solver::Cases);
    }
    assert_eq!((knowledge.cases.len(), knowledge.portfolio[Solver::Cases].tried), (10, 0));
}

#[test]
fn a_problem_that_a_change_made_unsolvable_is_proved_so() {
    let domain = domain();
    let mut harbour = Harbour::new(&mut Rng::with_seed(4));
    let mut knowledge = Knowledge::default();
    with_cases(&domain, &harbour.problem(&domain), &mut knowledge);
    harbour.canals.retain(|ends| !ends.contains(&harbour.barge));
    let (problem, budget) = (harbour.problem(&domain), Budget::default());
    let outcome = solve(&domain, &problem, "day", &mut knowledge, Options::default(), &budget);
    assert!(matches!(outcome, Outcome::Unsolvable { .. }), "{outcome:?}");
}

#[test]
fn crates_that_can_stand_in_for_each_other_are_all_delivered_round_a_closed_canal() {
    let domain = domain();
    let mut harbour = Harbour::new(&mut Rng::with_seed(5));
    harbour.canals.truncate(QUAYS);
    harbour.canals.push([0, QUAYS / 2]);
    harbour.crates.fill((0, Some(QUAYS / 2)));
    let mut knowledge = Knowledge::default();
    with_cases(&domain, &harbour.problem(&domain), &mut knowledge);
    harbour.canals.pop();
    let (case, problem) = (knowledge.cases.remove(0).content, harbour.problem(&domain));
    let budget = Budget::default();
    let found = Probe::new(&domain, &problem, &budget).nearest(&domain, &[(0, &case)], &budget);
    let mut adaptation =
        Adaptation::new(Grounding::new(&domain, &problem), case, found.unwrap().mapping);
    let plan = adaptation.advance(&budget).flatten().unwrap().plan();
    assert!(validate(&domain, &problem, &plan).is_ok());
}
