use proptest::prelude::*;
use seasoned_utility::{Budget, Inquiry, Metric, Policy, Reason, Request, Trial};

use crate::toy::{Toy, solved};

fn subsets(items: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1_u32 << items).map(move |bits| (0..items).filter(|item| bits >> item & 1 == 1).collect())
}

fn by(policy: Policy) -> Request {
    Request { policy, ..Request::default() }
}

fn hints() -> impl Strategy<Value = Vec<(usize, u64, u64)>> {
    prop::collection::vec((0..5_usize, 0..900_u64, 1..120_u64), 1..9)
}

proptest! {
    #[test]
    fn elimination_finds_the_cheapest_subset_of_independent_items_and_their_copies(
        hints in prop::collection::vec((0..900_u64, 1..200_u64, 1..3_usize), 1..5),
    ) {
        let topics = hints.len();
        let copies = hints.iter().enumerate().flat_map(|(topic, it)| vec![(topic, it.0, it.1); it.2]);
        let mut toy = Toy::with_hints(copies.collect(), topics, topics);
        let (_, kept) = toy.forget(Request { force: true, ..Request::default() }, Inquiry::default());
        let work = |items: &[usize]| toy.total(items, |trial| trial.work as f64);
        let least = subsets(toy.inventory.items.len()).map(|it| work(&it)).fold(f64::MAX, f64::min);
        prop_assert_eq!(work(&kept), least);
    }

    #[test]
    fn no_single_further_removal_would_gain(hints in hints()) {
        let mut toy = Toy::with_hints(hints, 4, 4);
        let (_, kept) = toy.forget(Request { force: true, ..Request::default() }, Inquiry::default());
        let work = |items: &[usize]| toy.total(items, |trial| trial.work as f64);
        for position in 0..kept.len() {
            let fewer = [&kept[..position], &kept[position + 1..]].concat();
            prop_assert!(work(&fewer) > work(&kept));
        }
    }

    #[test]
    fn every_policy_repeats_keeps_pinned_items_and_reaches_the_size(
        hints in hints(), policy in 0..4_usize, keep in 0..6_usize, seed in 0..9_u64,
    ) {
        let mut toy = Toy::with_hints(hints, 4, 12);
        toy.inventory.items[0].is_pinned = true;
        let request = Request { policy: Policy::ALL[policy], keep: Some(keep), force: true };
        let inquiry = Inquiry { seed, ..Inquiry::default() };
        let (_, kept) = toy.forget(request, inquiry);
        prop_assert!(kept.contains(&0) && kept.len() <= keep.max(1));
        prop_assert_eq!(kept, toy.forget(request, inquiry).1);
    }
}

#[test]
fn of_two_duplicates_that_are_both_used_one_stays() {
    let mut toy = Toy::new(2, 9, |_, items, _| {
        solved(if items.is_empty() { 1000 } else { 100 * items.len() as u64 }, items.to_vec())
    });
    let (result, kept) = toy.forget(Request::default(), Inquiry::default());
    assert_eq!((kept.len(), result.removals[0].reason), (1, Reason::Redundant));
    assert_eq!((result.chosen_by, result.held_out), (6, 3));
    assert_eq!(result.check.unwrap().gain.mean, 100.0);
}

#[test]
fn a_hundred_thousand_useless_items_behind_a_working_set_go_in_a_few_runs() {
    let mut toy = Toy::new(100_000, 12, |problem, items, _| {
        let in_view = &items[..items.len().min(200)];
        let used = in_view.iter().copied().find(|&item| item == problem % 2);
        solved(10 * in_view.len() as u64 + if used.is_some() { 10 } else { 5000 }, used)
    });
    let (_, kept) = toy.forget(Request::default(), Inquiry::default());
    assert_eq!(kept, [0, 1]);
    assert!(toy.adoptions < 20, "{} runs", toy.adoptions);
}

#[test]
fn knowledge_that_only_held_out_problems_need_is_kept() {
    let mut toy = Toy::with_hints((0..9).map(|topic| (topic, 900, 1)).collect(), 9, 9);
    let (result, kept) = toy.forget(Request::default(), Inquiry::default());
    assert_eq!((kept.len(), result.spared), (9, 3));
    assert!(!result.check.unwrap().is_passed);
}

#[test]
fn an_item_that_has_served_other_problems_stays_while_it_is_cheap() {
    for (cost, expected) in [(1, &[0, 1][..]), (100, &[0])] {
        let mut toy = Toy::with_hints(vec![(0, 500, 1), (7, 500, cost)], 1, 9);
        toy.inventory.items[1].record.used = 3;
        assert_eq!(toy.forget(Request::default(), Inquiry::default()).1, expected);
    }
}

#[test]
fn with_too_few_problems_only_what_was_never_used_goes() {
    let mut toy = Toy::with_hints(vec![(0, 1, 50), (7, 500, 50)], 1, 2);
    let (result, kept) = toy.forget(by(Policy::Random), Inquiry::default());
    assert_eq!((kept, result.held_out), (vec![0], 0));
}

#[test]
fn neither_giving_up_nor_a_poorer_answer_passes_for_a_saving() {
    for metric in Metric::ALL {
        let mut toy = Toy::new(2, 9, |_, items, _| match items {
            [0, 1] => Trial { loss: 10.0, ..solved(900, [0, 1]) },
            [0] => Trial { loss: 15.0, ..solved(100, [0]) },
            _ => Trial { work: 1, ..Trial::default() },
        });
        for policy in Policy::ALL {
            assert_eq!(toy.forget(by(policy), Inquiry { metric, ..Inquiry::default() }).1, [0, 1]);
        }
    }
}

#[test]
fn the_simple_policies_go_by_the_records() {
    let mut toy = Toy::with_hints(vec![(0, 500, 9), (7, 0, 9), (8, 0, 9)], 1, 9);
    toy.inventory.items[0].record.saved_work = 500;
    toy.inventory.items[2].record.used = 2;
    assert_eq!(toy.forget(by(Policy::Minton), Inquiry::default()).1, [0]);
    let request = Request { keep: Some(2), ..by(Policy::LeastUsed) };
    assert_eq!(toy.forget(request, Inquiry::default()).1, [0, 2]);
}

#[test]
fn little_fuel_gives_a_checked_part_of_the_result() {
    let mut toy =
        Toy::new(40, 9, |_, items, _| solved(1000 + 100 * items.len() as u64, items.to_vec()));
    let (budget, inquiry) = (Budget::default(), Inquiry { fuel: 2_000_000, ..Inquiry::default() });
    let result =
        seasoned_utility::forget(&mut toy, Request::default(), inquiry, &budget, &mut |_| ());
    let result = result.unwrap();
    assert!((1..40).contains(&result.removals.len()) && result.check.unwrap().is_passed);
    assert!(budget.work() <= inquiry.fuel);
}
