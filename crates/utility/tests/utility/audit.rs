use seasoned_utility::{
    Budget, Cadence, Course, Harm, Inquiry, Lookups, Metric, Retrieval, Trial, Verdict,
};

use crate::toy::{Toy, solved};

#[test]
fn items_are_useful_redundant_or_irrelevant_and_harm_belongs_to_sets() {
    let hints = vec![(0, 800, 20), (1, 600, 30), (1, 600, 30), (9, 0, 50)];
    let audit = Toy::with_hints(hints, 2, 10).audit(Inquiry::default());
    assert_eq!((audit.with.work, audit.without.work), (430.0, 1000.0));

    let verdict = |item| audit.items.iter().find(|it| it.item == item).unwrap().verdict;
    assert_eq!([0, 2, 3].map(verdict), [Verdict::Useful, Verdict::Redundant, Verdict::Irrelevant]);
    let findings: Vec<_> = audit
        .findings
        .iter()
        .map(|it| (it.harm, &it.set[..], it.cure.len(), it.gain.mean))
        .collect();
    assert_eq!(
        findings,
        [(Harm::Irrelevance, &[3][..], 1, 50.0), (Harm::HarmfulRedundancy, &[1, 2], 1, 30.0)]
    );
    let worth = audit.libraries[0].worth;
    assert_eq!((worth.saving, worth.cost, worth.utility.mean), (700.0, 130.0, 570.0));
    assert!(worth.utility.is_significant() && audit.is_complete);
}

#[test]
fn rules_that_are_each_right_are_found_sociopathic_together() {
    const FACTORS: [f64; 3] = [-1.0 / 3.0, -1.0 / 3.0, 1.0 / 3.0];
    const FIRING: [&[usize]; 8] = [&[], &[], &[1, 2], &[0, 2], &[], &[1], &[0], &[0, 1, 2]];
    let mut toy = Toy::new(3, 8, |case, rules, _| {
        let fired = FIRING[case].iter().copied().filter(|rule| rules.contains(rule));
        let concludes = fired.clone().map(|rule| FACTORS[rule]).sum::<f64>() > 0.2;
        Trial { loss: f64::from(concludes != (case < 4)), ..solved(10, fired) }
    });
    let audit = toy.audit(Inquiry { metric: Metric::Quality, ..Inquiry::default() });
    assert_eq!((audit.with.loss, audit.best.unwrap().loss), (4.0 / 8.0, 3.0 / 8.0));
    let [finding] = &audit.findings[..] else { panic!("{:?}", audit.findings) };
    assert_eq!(finding.harm, Harm::Sociopathy);
    assert!(finding.set.contains(&2) && !finding.cure.contains(&2));
}

#[test]
fn a_hopeless_baseline_is_capped_and_reported_as_a_bound() {
    let mut toy = Toy::new(1, 5, |problem, items, _| {
        solved(if items.is_empty() || problem == 0 { u64::MAX } else { 1000 }, items.to_vec())
    });
    let audit = toy.audit(Inquiry::default());
    assert_eq!((audit.problems, audit.hopeless, audit.without.failures), (4, 1, 4));
    assert!(audit.utility.at_least && audit.items[0].worth.unwrap().utility.at_least);
}

/// Search falls exponentially with size, which is not the shape that the prediction assumes.
fn learner(items: usize, cadence: Cadence) -> Toy {
    let mut toy = Toy::new(items, 3, move |_, items, retrieval| {
        let size = items.len() as u64;
        let steps = 20 + (480.0 * (-(size as f64) / 40.0).exp()) as u64;
        let count = if cadence == Cadence::Once { 1 } else { steps };
        let work = count * if retrieval == Retrieval::Serial { 2 * size } else { size / 4 };
        let lookups = vec![Lookups { count, work }];
        Trial { steps, least_steps: 15, lookups, ..solved(100 * steps + work, []) }
    });
    toy.inventory.libraries[0].cadence = cadence;
    toy.inventory.has_both_retrievals = true;
    toy
}

#[test]
fn the_crossing_predicted_from_a_small_library_is_within_a_factor_of_two() {
    for (cadence, crossings) in
        [(Cadence::EachStep, [1200.0, 9600.0]), (Cadence::Once, [24_000.0, 192_000.0])]
    {
        let audit = learner(64, cadence).audit(Inquiry::default());
        assert_eq!(audit.libraries[0].thresholds.len(), 2);
        for (threshold, truth) in audit.libraries[0].thresholds.iter().zip(crossings) {
            let predicted = threshold.swamps_at.unwrap() as f64;
            assert!((0.5..2.0).contains(&(predicted / truth)), "{predicted} for {truth}");
            assert!(threshold.swamps_at_earliest <= threshold.swamps_at);
        }
    }
}

#[test]
fn the_learning_curve_falls_and_then_swamps() {
    let (mut toy, budget) = (learner(2000, Cadence::EachStep), Budget::default());
    let sizes = [0, 200, 1200, 2000];
    let curve = seasoned_utility::curve(
        &mut toy,
        Course::Learning,
        &sizes,
        Inquiry::default(),
        &budget,
        &mut |_| (),
    );
    let work: Vec<_> = curve.iter().map(|point| point.work).collect();
    assert_eq!(work, [50_000.0, 11_500.0, 50_000.0, 82_000.0]);
}
