//! Files that are odd, broken or far too large.

use std::fs::File;

use seasoned::pddl::{MAX_FILE_BYTES, MAX_NESTING};

use crate::scratch::Scratch;

#[test]
fn deep_nesting_is_refused_at_a_stated_limit() {
    let scratch = Scratch::greenhouse();
    let goal = format!("{}(hand-free){}", "(not ".repeat(100_000), ")".repeat(100_000));
    scratch.edit("1.pddl", "deep.pddl", "(:goal (and", &format!("(:goal (and {goal}"));
    scratch.run("solve domain.pddl deep.pddl").exits(31).says(&MAX_NESTING.to_string());
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let scratch = Scratch::greenhouse();
    File::create(scratch.path("huge.pddl")).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    scratch.run("solve domain.pddl huge.pddl").exits(31).says("huge.pddl is larger than the limit");
}

#[test]
fn an_endless_pipe_is_cut_off_at_the_limit() {
    let run = Scratch::greenhouse().shell("cat /dev/zero | $0 solve domain.pddl /dev/stdin");
    run.exits(31).says("larger than the limit");
}

#[test]
fn a_problem_may_come_through_a_pipe() {
    let run = Scratch::greenhouse().shell("cat 1.pddl | $0 solve domain.pddl /dev/stdin");
    run.exits(0).prints("(water ");
}

#[test]
fn other_encodings_and_long_headers_change_nothing() {
    let scratch = Scratch::greenhouse();
    let text = scratch.text("2.pddl");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"; caf\xe9 cr\xe8me\n", text.as_bytes()].concat();
    let long_header = ("; licence\n".repeat(5000) + &text).into_bytes();
    let expected = scratch.run("solve domain.pddl 2.pddl").exits(0).stdout;
    for bytes in [utf16, latin1, long_header] {
        scratch.write("saved", bytes);
        assert_eq!(scratch.run("solve saved domain.pddl").exits(0).stdout, expected);
    }
}

#[test]
fn a_broken_problem_in_a_folder_is_named() {
    let scratch = Scratch::greenhouse();
    scratch.write("days/0.pddl", "");
    scratch.run("solve domain.pddl days").exits(31).says("days/0.pddl").prints("Solved 5 of 6");
}

#[test]
fn users_text_cannot_command_the_terminal() {
    let scratch = Scratch::greenhouse();
    scratch.write("odd/\u{1b}[2J\u{9b}.pddl", scratch.text("2.pddl"));
    scratch.edit("1.pddl", "odd/token.pddl", "(hand-free)", "(\u{1b}]0;title\u{7})");
    for arguments in ["solve domain.pddl odd -m g.mem", "show -m g.mem", "show -m g.mem --json"] {
        let run = scratch.run(arguments).prints("\\u001b[2J\\u009b");
        assert!(!(run.stdout + &run.stderr).contains(|it: char| it.is_control() && it != '\n'));
    }
}
