//! Where messages point, and what they show.

use crate::{POST, ROUND, edited_task, task};

#[test]
fn an_error_shows_its_line_and_token() {
    let expected = "\
error: unknown object `Ahs`
 --> problem.pddl:3:42
  |
3 |   (:init (at v depot) (at b depot) (at p Ahs) (at q ash)
  |                                          ^^^
  |
  = help: did you mean `ash`?";
    for line_end in ["\n", "\r\n", "\r"] {
        let problem = ROUND.replace("(at p ash)", "(at p Ahs)").replace('\n', line_end);
        assert_eq!(task(POST, &format!("\u{feff}{problem}")).unwrap_err().to_string(), expected);
    }
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let cases = [
        ("(in ?p ?v)", "(inn ?p ?v)", "in"),
        ("?v - van", "?v - vans", "van"),
        ("(at ?v ?t)", "(at ?v ?tt)", "?t"),
        ("(toll ?a ?b))", "(tol ?a ?b))", "toll"),
        ("(total-cost) 0.1", "(total_cost) 0.1", "total-cost"),
        ("(exists", "(exist", "exists"),
        (":precondition", ":preconditions", ":precondition"),
        (":constants", ":constant", ":constants"),
        (":init", "init", ":init"),
        ("minimize", "minimise", "minimize"),
    ];
    for (old, new, meant) in cases {
        let error = edited_task(old, new).unwrap_err();
        assert_eq!(error.diagnostic().help, Some(format!("did you mean `{meant}`?")), "{error}");
    }
    assert_eq!(edited_task("(at b depot)", "(at b london)").unwrap_err().diagnostic().help, None);
}

#[test]
fn a_bracket_error_points_near_the_mistake() {
    let cases = [
        ("town parcel)", "town parcel", 2, "`(:types` is never closed"),
        ("(at b depot)", "(at b depot", 3, "`(at` is never closed"),
        ("(not (= ?a ?b))", "(not (= ?a ?b)", 15, "`(not` is never closed"),
        ("(not (remote ?b)))", "(not (remote ?b))", 15, "`(and` is never closed"),
        ("(total-cost)))", "(total-cost))", 1, "`(define` is never closed"),
        ("(at ?v ?t)", "(at ?v ?t))", 12, "there is a `)` too many before `:effect`"),
        ("(at b depot)", "(at b depot))", 3, "there is a `)` too many before `(at`"),
        ("town parcel)", "town parcel))", 3, "there is a `)` too many before `(:constants`"),
        ("(total-cost)))", "(total-cost))))", 7, "this `)` closes nothing"),
    ];
    for (old, new, line, message) in cases {
        let error = edited_task(old, new).unwrap_err();
        assert_eq!((error.diagnostic().line, &*error.diagnostic().message), (line, message));
    }
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let (padding, name) = ("(at b depot) ".repeat(1000), "x".repeat(1000));
    let error = edited_task("(at b depot)", &format!("{padding}(at b {name}){padding}"));
    let shown = error.unwrap_err().to_string();
    assert!(shown.contains("problem.pddl:3:13029") && shown.len() < 600, "{shown}");
}

#[test]
fn control_characters_are_not_shown() {
    let error = edited_task("(at q ash)", "(at q zzz) ; \u{1b}[2J \u{9b} \u{7}").unwrap_err();
    assert!(error.to_string().chars().all(|shown| shown == '\n' || !shown.is_control()));
}
