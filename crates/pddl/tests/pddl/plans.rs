//! Reading and printing plans.

use seasoned_pddl::{PlanError, Source, cost_text, plan_text, read_plan};

use crate::{DELIVERY, POST, ROUND, cost, edited_task, task};

#[test]
fn other_planners_formats_are_read() {
    for plan in [
        "; found by search\n(DRIVE V Depot Ash)(load v ash) ( drive v ash elm ) ; cost = 9",
        "0: (drive v depot ash) [1]\r\n1:(load v ash)[1]\r\n2 : (drive v ash elm) [ 1 ]",
        "0.0: (drive v depot ash) [D:1.0; C:0.5]\n1.5: (load v ash) [D:1; C:0]\n(drive v ash elm)",
        "step 0: DRIVE V DEPOT ASH\n     1: LOAD V ASH [1]\n     2: DRIVE V ASH ELM\n",
    ] {
        assert_eq!(cost(POST, ROUND, plan).unwrap(), 1.7, "{plan}");
    }
}

#[test]
fn a_step_of_another_task_is_an_invalid_plan() {
    for (step, expected) in [
        ("(laod v ash)", "step 2 (laod v ash): unknown action `laod`; did you mean `load`?"),
        ("(load v york)", "step 2 (load v york): unknown object `york`"),
        ("(load v)", "step 2 (load v): `load` takes 2 arguments, not 1"),
    ] {
        let result = cost(POST, ROUND, &DELIVERY.replace("(load v ash)", step));
        let Err(PlanError::Invalid(flaw)) = result else { panic!("{result:?}") };
        assert_eq!(flaw.to_string(), expected);
    }
}

#[test]
fn other_text_is_bad_input() {
    for text in ["(load v ash", "()", "(load (v) ash)", "no plan was found", POST] {
        assert!(matches!(cost(POST, ROUND, text), Err(PlanError::Unreadable(_))), "{text}");
    }
}

#[test]
fn a_plan_prints_as_fast_downward_prints_it() {
    let general = task(POST, ROUND).unwrap();
    let unit = edited_task("(:metric minimize (total-cost))", "").unwrap();
    assert!(unit.warnings[0].message.contains("each step counts as 1"));
    for (read, cost, comment) in
        [(general, 1.7, "1.7 (general cost)"), (unit, 3.0, "3 (unit cost)")]
    {
        let (domain, problem) = read.value;
        let plan = read_plan(&domain, &problem, &Source::new("plan", DELIVERY)).unwrap();
        assert_eq!(
            plan_text(&domain, &problem, &plan, cost),
            format!("{DELIVERY}; cost = {comment}\n")
        );
    }
}

#[test]
fn costs_print_without_rounding_noise() {
    assert_eq!(cost_text(0.1 + 0.2), "0.3");
    assert_eq!(cost_text((0..200_000).map(|_| 0.1).sum()), "20000");
    assert_eq!(cost_text(123_456_789_012_345.0), "123456789012345");
    assert_eq!(cost_text(0.0), "0");
}
