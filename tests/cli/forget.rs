//! `forget`: retiring, undoing and erasing.

use rusqlite::Connection;
use seasoned::{Memory, Settings};
use serde_json::Value;

use crate::scratch::{Scratch, list};

fn standings(scratch: &Scratch) -> Vec<(Value, Value)> {
    scratch.items("g.mem").iter().map(|it| (it["id"].clone(), it["standing"].clone())).collect()
}

fn in_use(scratch: &Scratch) -> usize {
    standings(scratch).iter().filter(|(_, standing)| standing != "retired").count()
}

fn work(scratch: &Scratch) -> u64 {
    let solved = scratch.json("solve 9.pddl -m g.mem --frozen");
    solved["answers"][0]["solution"]["work"].as_u64().unwrap()
}

/// A greenhouse that has kept nine problems.
fn greenhouse() -> Scratch {
    let scratch = Scratch::seasoned_greenhouse();
    scratch.run("learn 6.pddl 7.pddl 8.pddl 9.pddl -m g.mem").exits(0);
    scratch
}

/// Adds copies of the first skill, which are correct and add nothing. Spaces make their keys differ.
fn stuff(scratch: &Scratch, copies: usize) {
    let script = format!(
        "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {copies})
         INSERT INTO items SELECT kind, 1000 + n, key || printf('%*c', n, ' '),
             json_set(evidence, '$.examples', 1), domain,
             'stuffing', 'active', 0, 0, 0, 0, 0 FROM items, copies WHERE kind = 'skill' AND number = 1;
         INSERT INTO cues SELECT kind, number, 0, standing, 0 FROM items WHERE origin = 'stuffing';"
    );
    Connection::open(scratch.path("g.mem")).unwrap().execute_batch(&script).unwrap();
}

#[test]
fn forgetting_cures_a_memory_stuffed_beyond_its_working_set() {
    let scratch = greenhouse();
    let (items, clean) = (in_use(&scratch), work(&scratch));
    stuff(&scratch, 1000);
    assert!(work(&scratch) > clean);
    let audit = scratch.run("audit -m g.mem").exits(0).prints("Irrelevant knowledge");
    assert!(audit.stdout.lines().count() < 70);

    let before = scratch.bytes("g.mem");
    let planned = scratch.json("forget -m g.mem --dry-run");
    assert_eq!(scratch.bytes("g.mem"), before);
    let done = scratch.json("forget -m g.mem");
    assert_eq!(planned["items"], done["items"]);
    assert_eq!(done["evidence"]["check"]["is_passed"], true);
    assert!(in_use(&scratch) <= items && work(&scratch) <= clean * 11 / 10);
    scratch.run("show skill-1500 -m g.mem").exits(0).prints("retired (irrelevant");
}

#[test]
fn a_memory_maintains_itself_only_for_a_clear_gain() {
    let scratch = greenhouse();
    stuff(&scratch, 200);
    let mut memory = Memory::open(scratch.path("g.mem")).unwrap();
    let mut maintain = |fuel| memory.maintain(fuel, &Settings::default(), |_| {}).unwrap();
    assert!(maintain(1000).is_none());
    let first = maintain(200_000_000).unwrap();
    assert!(first.items.len() >= 200 && first.work <= 200_000_000);
    assert!(maintain(200_000_000).unwrap().items.is_empty());
}

#[test]
fn a_stream_sets_useless_items_aside_unasked() {
    let scratch = greenhouse();
    stuff(&scratch, 200);
    scratch.add_stream("stream", 32);
    scratch.run("solve domain.pddl stream -m g.mem").exits(0).prints("set aside skill-");
    scratch.run("show skill-1200 -m g.mem").exits(0).prints("in reserve");
}

#[test]
fn each_forget_is_undone_in_turn_latest_first() {
    let scratch = greenhouse();
    let mut history = Vec::new();
    for arguments in ["--item skill-1", "--keep 3 --policy random --force", "--keep 0 --force"] {
        history.push(standings(&scratch));
        scratch.run(&format!("forget -m g.mem {arguments}")).exits(0).prints("Retired");
    }
    assert_eq!(in_use(&scratch), 0);
    scratch.run("show skill-1 -m g.mem").exits(0).prints("named by the user");
    while let Some(earlier) = history.pop() {
        scratch.run("forget -m g.mem --undo").exits(0).prints("Brought back");
        assert_eq!(standings(&scratch), earlier);
    }
    scratch.run("forget -m g.mem --undo").exits(0).prints("nothing to undo");
}

#[test]
fn a_failed_check_keeps_the_knowledge() {
    let scratch = greenhouse();
    let before = standings(&scratch);
    scratch.run("forget -m g.mem --keep 0").exits(0).prints("Retired nothing").prints("--force");
    assert_eq!(standings(&scratch), before);
}

#[test]
fn erasing_leaves_no_trace_even_while_another_process_has_the_file_open() {
    const SECRET: &str = "the-origin-to-be-erased";
    let scratch = Scratch::seasoned_greenhouse();
    let other = Connection::open(scratch.path("g.mem")).unwrap();
    other.pragma_update(None, "journal_mode", "wal").unwrap();
    // Shrinking a long row leaves copies in free pages.
    let mark = "UPDATE items SET origin = ? WHERE kind = 'skill' AND number = 2";
    other.execute(mark, [SECRET.repeat(1000)]).unwrap();
    other.execute(mark, [SECRET]).unwrap();
    // Closing a file in this process would drop its locks on it, so a shell does the reading.
    let search = || scratch.shell(&format!("cat g.mem* | grep -aq {SECRET}"));

    scratch.run("forget -m g.mem --item skill-2").exits(0);
    search().exits(0);
    scratch.run("forget -m g.mem --item skill-2 --erase").exits(0).prints("Erased 1 skill");
    search().exits(1);
    scratch.run("show skill-2 -m g.mem").exits(31);
    assert!(list(&scratch.json("forget -m g.mem --undo")["items"]).is_empty());
}

#[test]
fn bad_requests_are_refused_by_name() {
    let scratch = Scratch::seasoned_greenhouse();
    let before = standings(&scratch);
    scratch.run("forget -m g.mem --item skill-1 --item skill-99").exits(31).says("skill-99");
    scratch.run("forget -m g.mem --undo --erase").exits(2);
    scratch.run("forget -m g.mem --undo --keep 2").exits(2);
    scratch.run("forget -m none.mem --undo").exits(31).says("none.mem does not exist");
    assert_eq!(standings(&scratch), before);
    assert!(!scratch.path("none.mem").exists());
}

#[test]
fn a_problem_is_not_measured_on_its_own_correction() {
    let scratch = greenhouse();
    scratch.run("solve domain.pddl 3.pddl --plan-file plan").exits(0);
    scratch.run("correct domain.pddl 3.pddl plan -m g.mem").exits(0);
    let audit = scratch.run("audit 3.pddl -m g.mem --knowledge cases").exits(0);
    audit.prints("1 irrelevant");
}

#[test]
fn an_id_is_never_used_again_and_an_item_is_retired_once() {
    let scratch = greenhouse();
    scratch.run("solve domain.pddl 3.pddl --plan-file plan").exits(0);
    scratch.run("correct domain.pddl 3.pddl plan -m g.mem").exits(0);
    scratch.run("forget -m g.mem --item case-1").exits(0).prints("Retired 1 case");
    scratch.run("forget -m g.mem --item case-1").exits(0).prints("Retired nothing");
    scratch.run("forget -m g.mem --knowledge macros --erase").exits(0);
    scratch.run("forget -m g.mem --item case-1 --erase").exits(0).prints("Erased 1 case");
    scratch.run("correct domain.pddl 3.pddl plan -m g.mem").exits(0);
    scratch.run("show case-2 -m g.mem").exits(0);
}
