use itertools::{Itertools, iproduct};

use seasoned_planning::Solution;

use crate::{Pupil, each};

const WAREHOUSE: &str = "
    (:types crate cell way)
    (:predicates (porter ?c - cell) (at ?k - crate ?c - cell) (empty ?c - cell) (next ?a ?b - cell ?w - way))
    (:action walk :parameters (?a ?b - cell ?w - way)
        :precondition (and (porter ?a) (next ?a ?b ?w) (empty ?b))
        :effect (and (not (porter ?a)) (porter ?b)))
    (:action shove :parameters (?k - crate ?a ?b ?c - cell ?w - way)
        :precondition (and (porter ?a) (at ?k ?b) (next ?a ?b ?w) (next ?b ?c ?w) (empty ?c))
        :effect (and (not (porter ?a)) (porter ?b) (not (at ?k ?b)) (at ?k ?c) (empty ?b) (not (empty ?c))))";

/// `@` is the porter, `#` a wall, a small letter a crate and the capital its place.
fn floor(rows: &[&str]) -> String {
    let marks = rows
        .iter()
        .zip(0i32..)
        .flat_map(|(row, y)| row.chars().zip(0i32..).map(move |(it, x)| (x, y, it)));
    let cells = marks.filter(|it| it.2 != '#').collect_vec();
    let (mut crates, mut init, mut goal) = (String::new(), String::new(), String::new());
    for &(x, y, mark) in &cells {
        match mark {
            'a'..='z' => {
                crates += &format!("{mark} ");
                init += &format!("(at {mark} c{x}-{y})");
                continue;
            }
            'A'..='Z' => goal += &format!("(at {mark} c{x}-{y})"),
            '@' => init += &format!("(porter c{x}-{y})"),
            _ => {}
        }
        init += &format!("(empty c{x}-{y})");
    }
    let ways = [("north", 0, -1), ("south", 0, 1), ("west", -1, 0), ("east", 1, 0)];
    for (&(x, y, _), (way, dx, dy)) in iproduct!(&cells, ways) {
        if cells.iter().any(|it| (it.0, it.1) == (x + dx, y + dy)) {
            init += &format!("(next c{x}-{y} c{}-{} {way})", x + dx, y + dy);
        }
    }
    let cells = cells.iter().map(|(x, y, _)| format!("c{x}-{y}")).join(" ");
    format!(
        "(:objects {crates} - crate {cells} - cell north south west east - way) (:init {init}) (:goal (and {goal}))"
    )
}

#[test]
fn a_crate_is_shoved_round_a_corner_with_nothing_learned() {
    let problem = floor(&["@....", ".a...", "###..", "###A."]);
    assert_eq!(Pupil::new(WAREHOUSE).recall(&problem).plan.len(), 7);
}

#[test]
fn a_goal_that_was_walled_in_is_taken_earlier() {
    // The nearer crate's place blocks the only way to the other's.
    let problem = floor(&[".......####", ".b.....####", "..@.a...A.B", ".......####"]);
    let mut pupil = Pupil::new(WAREHOUSE);
    let Solution { plan, .. } = pupil.recall(&problem);
    let last = plan.last().unwrap().display(&pupil.domain, &pupil.problem(&problem)).to_string();
    assert_eq!(last, "(shove a c6-2 c7-2 c8-2 east)");
}

#[test]
fn a_route_takes_the_cheapest_way_and_no_road_without_a_price() {
    let mut pupil = Pupil::new(
        "(:predicates (in ?t) (road ?a ?b)) (:functions (toll ?a ?b) (total-cost))
         (:action ride :parameters (?a ?b) :precondition (and (in ?a) (road ?a ?b))
            :effect (and (not (in ?a)) (in ?b) (increase (total-cost) (toll ?a ?b))))",
    );
    let solution = pupil.recall(
        "(:objects a b c d) (:init (in a) (road a d) (road a c) (road a b) (road b c) (road c d)
            (= (toll a c) 1.9) (= (toll a b) 0.9) (= (toll b c) 0.9) (= (toll c d) 1))
         (:goal (in d)) (:metric minimize (total-cost))",
    );
    assert_eq!((solution.plan.len(), solution.cost), (3, 2.8));
}

#[test]
fn a_route_weighs_the_ways_to_make_one_move() {
    let mut pupil = Pupil::new(
        "(:types town mode) (:predicates (in ?t - town) (road ?a ?b - town)) (:functions (fare ?m - mode) (total-cost))
         (:action ride :parameters (?m - mode ?a ?b - town) :precondition (and (in ?a) (road ?a ?b))
            :effect (and (not (in ?a)) (in ?b) (increase (total-cost) (fare ?m))))",
    );
    let solution = pupil.recall(
        "(:objects a b c - town taxi bus - mode) (:init (in a) (road a b) (= (fare taxi) 100) (= (fare bus) 1))
         (:goal (and (in b) (not (in c)) (not (road b a)))) (:metric minimize (total-cost))",
    );
    assert_eq!(solution.cost, 1.0);
}

const POST: &str = "
    (:types letter rider inn)
    (:predicates (at ?r - rider ?i - inn) (serves ?r - rider ?i - inn) (waits ?l - letter ?i - inn) (has ?r - rider ?l - letter))
    (:action ride :parameters (?r - rider ?a ?b - inn) :precondition (and (at ?r ?a) (serves ?r ?b))
        :effect (and (not (at ?r ?a)) (at ?r ?b)))
    (:action collect :parameters (?r - rider ?l - letter ?i - inn) :precondition (and (at ?r ?i) (waits ?l ?i))
        :effect (and (not (waits ?l ?i)) (has ?r ?l)))
    (:action hand-in :parameters (?r - rider ?l - letter ?i - inn) :precondition (and (at ?r ?i) (has ?r ?l))
        :effect (and (not (has ?r ?l)) (waits ?l ?i)))";

/// Each rider serves one stage of the road.
fn relay(stages: usize) -> String {
    format!(
        "(:objects note - letter {} - rider {} - inn) (:init (waits note i0) {}) (:goal (waits note i{stages}))",
        each(0..stages, |it| format!("r{it}")),
        each(0..=stages, |it| format!("i{it}")),
        each(0..stages, |it| format!(
            "(at r{it} i{it}) (serves r{it} i{it}) (serves r{it} i{})",
            it + 1
        )),
    )
}

#[test]
fn hops_chain_further_than_any_skill_reaches() {
    let mut pupil = Pupil::trained(POST, [relay(1), relay(2)]);
    assert_eq!(pupil.recall(&relay(20)).plan.len(), 3 * 20);
}
