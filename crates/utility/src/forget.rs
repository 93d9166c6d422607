//! Choosing what to forget on some problems, and checking the choice on others.

use serde::Serialize;

use crate::bench::Bench;
use crate::elimination::eliminate_irrelevant;
use crate::policy::{Proposal, Reason, after, propose};
use crate::run::Run;
use crate::{Budget, Estimate, Inquiry, Performance, Policy, Progress, Reasoner, Removal};

/// One problem in this many is held out.
const HELD_OUT: usize = 3;

/// With fewer problems, the check would rest on a single one.
pub const FEWEST_TO_CHECK: usize = 2 * HELD_OUT;

/// The share of the fuel for choosing. The check gets the rest.
const CHOOSING: f64 = 0.7;

/// What to forget.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// How to choose.
    pub policy: Policy,
    /// The most items to leave. Pinned items count, but stay in any case.
    pub keep: Option<usize>,
    /// Whether the policy's choice stands even if the check fails or cannot be made.
    pub force: bool,
}

/// What to retire, and the evidence. The reasoner's knowledge is the caller's to change.
#[derive(Clone, Debug, Serialize)]
pub struct Forgetting {
    /// What to retire, in the order in which it was given up.
    #[serde(skip)]
    pub removals: Vec<Removal>,
    /// How many more the policy would have retired, had the check allowed it.
    pub spared: usize,
    /// The problems that the policy chose by.
    pub chosen_by: usize,
    /// The problems that were held out. With none, the check is on those it chose by.
    pub held_out: usize,
    /// The check of `removals`, or of the policy's choice if nothing passed. There is none if
    /// nothing was proposed, or if a limit came first.
    pub check: Option<Check>,
}

/// The knowledge before and after forgetting, on the same problems.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Check {
    /// With all the items.
    pub before: Performance,
    /// With those that are left.
    pub after: Performance,
    /// What a problem gains.
    pub gain: Estimate,
    /// Whether as many problems are solved and, if any of them used a removed item, neither cost
    /// nor answers are worse than tolerated.
    pub is_passed: bool,
}

/// Finds what `reasoner` is better off without. Nothing comes of it if no problem can be measured.
///
/// With too few problems to hold some out, only items that have never been used are retired.
pub fn forget(
    reasoner: &mut dyn Reasoner,
    request: Request,
    inquiry: Inquiry,
    budget: &Budget,
    progress: &mut dyn FnMut(Progress),
) -> Option<Forgetting> {
    let mut bench = Bench::new(reasoner, inquiry, budget, progress);
    let sample = bench.sample()?;
    let all = sample.cheap;
    let can_hold_out = all.scores.len() >= FEWEST_TO_CHECK;
    let is_held_out = |position| can_hold_out && position % HELD_OUT == HELD_OUT - 1;
    let (training, mut held_out) =
        (all.part(|position| !is_held_out(position)), all.part(is_held_out));
    // The check runs only a few times, so it can afford the problems where a loss hurts most.
    held_out.scores.extend(sample.dear.scores);

    let Proposal { mut removals, mut fallbacks } = bench.stage("choosing", CHOOSING, |bench| {
        if can_hold_out || request.force {
            propose(bench, request.policy, &training, request.keep)
        } else {
            eliminate_irrelevant(bench, &training)
        }
    });
    let proposed = removals.len();
    fallbacks.retain(|_| !request.force);
    fallbacks.push(proposed);
    fallbacks.dedup();

    let before = if can_hold_out { &held_out } else { &training };
    let (mut accepted, mut verdict) = (if request.force { proposed } else { 0 }, None);
    bench.stage("checking", 1.0, |bench| {
        for (done, &cut) in fallbacks.iter().rev().filter(|&&cut| cut > 0).enumerate() {
            bench.report(done, fallbacks.len());
            let Some((_, check)) = check(bench, before, &removals[..cut]) else { break };
            verdict.get_or_insert(check);
            if check.is_passed {
                (accepted, verdict) = (cut, Some(check));
                break;
            }
        }
        if accepted == 0
            && let Some((idle, check)) = idle_throughout(bench, before, &removals)
        {
            (accepted, verdict) = (idle.len(), Some(check));
            removals = idle;
        }
    });
    removals.truncate(accepted);
    Some(Forgetting {
        removals,
        spared: proposed - accepted,
        chosen_by: training.scores.len(),
        held_out: held_out.scores.len(),
        check: verdict,
    })
}

/// The last resort: the irrelevant items that the held-out problems do not use either. A small
/// change of cost is then chance.
fn idle_throughout(
    bench: &mut Bench,
    before: &Run,
    removals: &[Removal],
) -> Option<(Vec<Removal>, Check)> {
    let activity = before.activity(bench.inventory.items.len());
    let irrelevant = removals.iter().take_while(|it| it.reason == Reason::Irrelevant);
    let idle: Vec<_> = irrelevant.filter(|it| activity[it.item].used == 0).cloned().collect();
    let (run, check) = check(bench, before, Some(&idle).filter(|idle| !idle.is_empty())?)?;
    run.is_on_a_par_with(before).then_some((idle, Check { is_passed: true, ..check }))
}

fn check(bench: &mut Bench, before: &Run, removals: &[Removal]) -> Option<(Run, Check)> {
    let Inquiry { metric, tolerance, .. } = bench.inquiry;
    let run = bench.measure(&after(before, removals), before)?;
    let check = Check {
        before: before.performance(metric),
        after: run.performance(metric),
        gain: run.gain_over(before, metric),
        is_passed: bench.answers_as_well(&run, before) && bench.is_within(tolerance, &run, before),
    };
    Some((run, check))
}
