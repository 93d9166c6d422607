//! Macros and search rules: they pay where they should, and never cost correctness.

use fastrand::Rng;
use itertools::Itertools;
use pddl::{Domain, Problem, Source, validate};
use seasoned_planning::ground::Grounding;
use seasoned_planning::guidance::{Guidance, GuidedPlanner};
use seasoned_planning::search::{Counts, Outcome, Planner, Status, Trace};
use seasoned_planning::search_rules::{Verdict, explain};
use seasoned_planning::{self as planning, Content, Example, Item, Kind, Knowledge};
use seasoned_planning::{Options, SearchRule, Solver, Standing};
use utility::{Budget, Record, Retrieval};

/// A raft drifts down a river past planks, each of which mends one leak at the river's end.
const RIVER: &str = "
(define (domain river) (:types bend plank leak)
  (:predicates (at ?b - bend) (flows ?a ?b - bend) (lies ?p - plank ?b - bend) (aboard ?p - plank)
               (sound ?p - plank) (open ?l - leak ?b - bend) (mended ?l - leak))
  (:action drift :parameters (?from ?to - bend)
    :precondition (and (at ?from) (flows ?from ?to)) :effect (and (not (at ?from)) (at ?to)))
  (:action take :parameters (?p - plank ?b - bend)
    :precondition (and (at ?b) (lies ?p ?b)) :effect (and (not (lies ?p ?b)) (aboard ?p)))
  (:action mend :parameters (?l - leak ?p - plank ?b - bend)
    :precondition (and (at ?b) (aboard ?p) (sound ?p) (open ?l ?b))
    :effect (and (not (sound ?p)) (not (open ?l ?b)) (mended ?l))))";

fn river() -> Domain {
    pddl::read_domain(&Source::new("river", RIVER)).unwrap().value
}

fn voyage(domain: &Domain, planks: usize, leaks: usize, seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let text = format!(
        "(define (problem voyage) (:domain river)
           (:objects b0 b1 b2 b3 b4 b5 - bend {} - plank {} - leak)
           (:init (at b0) {} {} {}) (:goal (and {})))",
        (0..planks).map(|it| format!("p{it}")).join(" "),
        (0..leaks).map(|it| format!("l{it}")).join(" "),
        (0..5).map(|it| format!("(flows b{it} b{})", it + 1)).join(" "),
        (0..planks).map(|it| format!("(sound p{it}) (lies p{it} b{})", random.u8(..5))).join(" "),
        (0..leaks).map(|it| format!("(open l{it} b5)")).join(" "),
        (0..leaks).map(|it| format!("(mended l{it})")).join(" "),
    );
    pddl::read_problem(domain, &Source::new("voyage", &text)).unwrap().value
}

fn options(kind: Kind) -> Options {
    Options { kinds: [kind].into_iter().collect(), ..Options::default() }
}

fn learned(domain: &Domain, sizes: impl Iterator<Item = usize>, options: Options) -> Knowledge {
    let problems =
        sizes.zip(0..).map(|(size, seed)| voyage(domain, size, size, seed)).collect_vec();
    let example = |problem| Example { source: "voyage", problem, plan: None };
    let (examples, mut knowledge) =
        (problems.iter().map(example).collect_vec(), Knowledge::default());
    planning::learn(domain, &examples, &mut knowledge, options, &Budget::default(), &mut |_, _| ());
    knowledge
}

/// Every rule that a few solutions teach, unselected.
fn all_rules(domain: &Domain) -> Vec<SearchRule> {
    let budget = Budget::default();
    let teach = |seed| {
        let problem = voyage(domain, 3, 3, seed);
        let grounding = Grounding::new(domain, &problem);
        let Status::Solved(plan) = Planner::on(&grounding).advance(&budget) else { panic!() };
        explain(&mut Trace::new(&grounding, &plan, &budget).unwrap(), seed, u64::MAX, &budget)
    };
    (0..5).flat_map(teach).unique().collect()
}

fn search(
    grounding: &Grounding,
    guidance: &Guidance,
    retrieval: Retrieval,
    slice: u64,
) -> (Outcome<pddl::Step>, Counts, u64) {
    let budget = Budget::default();
    grounding.advance(&Budget::default());
    let mut planner = GuidedPlanner::new(grounding, guidance.clone(), retrieval);
    let mut slices = std::iter::repeat_with(|| budget.within(slice, || planner.advance(&budget)));
    let outcome = slices.find(|outcome| *outcome != Outcome::Paused).unwrap();
    (outcome, planner.counts(), budget.work())
}

#[test]
fn a_dead_end_is_explained_in_the_words_of_the_domain() {
    let domain = river();
    let texts = all_rules(&domain).iter().map(|rule| rule.describe(&domain)).collect_vec();
    let expected = "reject (drift ?from ?to) while (mended ?l) is an open goal
  if (lies ?p ?from) (sound ?p) (open ?l ?b)
  because it cuts off the way there by (take ?p ?from) (mend ?l ?p ?b)";
    assert!(texts.iter().any(|text| text == expected), "{}", texts.join("\n"));
}

#[test]
fn any_guidance_gives_valid_plans_however_it_is_retrieved_or_sliced() {
    let domain = river();
    let (rules, macros) =
        (all_rules(&domain), learned(&domain, 2..6, options(Kind::Macros)).macros);
    let (mut solved, mut pruned, mut dearer) = (0, 0, 0);
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let problem = voyage(&domain, random.usize(1..5), random.usize(1..4), seed);
        let verdicts = [Verdict::Prefer, Verdict::Select, Verdict::Reject];
        let rules = random.choose_multiple(&rules, seed as usize % 4).into_iter();
        let rules =
            rules.map(|it| SearchRule { verdict: verdicts[random.usize(..3)], ..it.clone() });
        let guidance = Guidance {
            rules: rules.collect(),
            macros: random.choose_multiple(macros.iter().map(|it| it.content.clone()), 3),
        };
        let grounding = Grounding::new(&domain, &problem);
        let indexed = search(&grounding, &guidance, Retrieval::Indexed, u64::MAX);
        let serial = search(&grounding, &guidance, Retrieval::Serial, u64::MAX);
        assert_eq!(search(&grounding, &guidance, Retrieval::Indexed, 1), indexed);
        assert_eq!((&serial.0, serial.1), (&indexed.0, indexed.1));
        dearer += usize::from(serial.2 > indexed.2);

        if let Outcome::Solved(plan) = indexed.0 {
            validate(&domain, &problem, &plan).unwrap();
            solved += 1;
        } else if let Status::Solved(_) = Planner::on(&grounding).advance(&Budget::default()) {
            assert!(!guidance.rules.is_empty(), "macros alone lost a plan, with seed {seed}");
            pruned += 1;
        }
    }
    assert!(solved.min(pruned).min(dearer) > 20, "{solved} {pruned} {dearer}");
}

#[test]
fn rules_that_pay_become_active_and_solve_what_plain_search_cannot() {
    let (domain, options) = (river(), options(Kind::Rules));
    let mut knowledge = learned(&domain, 3..12, options);
    let (problem, budget) = (voyage(&domain, 30, 30, 0), Budget::default());
    let solve = |knowledge: &mut Knowledge| {
        let solve = || planning::solve(&domain, &problem, "", knowledge, options, &budget);
        match budget.within(5_000_000, solve) {
            planning::Outcome::Solved(solution) => Some(solution.solver),
            _ => None,
        }
    };
    let saving =
        |it: &Knowledge| it.search_rules.iter().map(|it| it.record.saved_work).sum::<i64>();
    let before = saving(&knowledge);
    assert_eq!(solve(&mut Knowledge::default()), None);
    assert_eq!(solve(&mut knowledge), Some(Solver::GuidedSearch));
    assert!(0 < before && before < saving(&knowledge));
}

#[test]
fn where_search_is_easy_all_that_is_learned_waits_in_reserve() {
    let knowledge = learned(&river(), [2, 3].repeat(5).into_iter(), options(Kind::Rules));
    let standings = knowledge.search_rules.iter().map(|item| item.standing);
    assert_eq!(standings.dedup().collect_vec(), [Standing::Reserve]);
    assert!(knowledge.macros.is_empty());
}

#[test]
fn a_closed_book_learns_nothing() {
    let options = Options { is_closed_book: true, ..options(Kind::Rules) };
    assert_eq!(learned(&river(), 3..8, options), Knowledge::default());
}

#[test]
fn a_rule_that_prunes_every_plan_does_not_make_a_problem_unsolvable() {
    let domain = river();
    // Only an item that has been of use gets a guided search.
    let veto = |rule| Item {
        record: Record { used: 1, ..Record::default() },
        ..Item::new(SearchRule { verdict: Verdict::Reject, ..rule }, "")
    };
    let search_rules = all_rules(&domain).into_iter().map(veto).collect();
    let mut knowledge = Knowledge { search_rules, ..Knowledge::default() };
    let (problem, budget) = (voyage(&domain, 3, 3, 0), Budget::default());
    let outcome =
        planning::solve(&domain, &problem, "", &mut knowledge, options(Kind::Rules), &budget);
    assert!(matches!(outcome, planning::Outcome::Solved(it) if it.solver == Solver::Search));
    assert!(knowledge.search_rules.iter().any(|item| item.record.tried > 0));
}
