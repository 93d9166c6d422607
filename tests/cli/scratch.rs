//! A folder to run the binary in, and what came of a run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    /// A copy of `tests/cases/NAME`.
    pub fn case(name: &str) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for file in fs::read_dir(in_repository("tests/cases").join(name)).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), scratch.0.path().join(file.file_name())).unwrap();
        }
        scratch
    }

    /// The greenhouse's `domain.pddl`, its days as `1.pddl` to `12.pddl`, and the first five again
    /// in `days/`.
    pub fn greenhouse() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        let read = |name: &str| fs::read(in_repository("examples/greenhouse").join(name)).unwrap();
        scratch.write("domain.pddl", read("domain.pddl"));
        for day in 1..=12 {
            let text = read(&format!("problems/day-{day:02}.pddl"));
            scratch.write(&format!("{day}.pddl"), &text);
            if day <= 5 {
                scratch.write(&format!("days/{day}.pddl"), &text);
            }
        }
        scratch
    }

    /// The same, with `g.mem` learned from `days/`.
    pub fn seasoned_greenhouse() -> Self {
        let scratch = Self::greenhouse();
        scratch.run("learn domain.pddl days -m g.mem").exits(0);
        scratch
    }

    /// Fills `folder` with small greenhouse problems, which all count as distinct.
    pub fn add_stream(&self, folder: &str, length: usize) {
        for number in 1..=length {
            let day = self.text(&format!("{}.pddl", number % 3 + 1));
            self.write(&format!("{folder}/p{number}.pddl"), format!("; {folder} {number}\n{day}"));
        }
    }

    /// Adds `pigeons.pddl` and `crowded.pddl`, which has no plan and no short proof of that.
    pub fn add_endless_problem(&self) {
        self.write(
            "pigeons.pddl",
            "(define (domain pigeons) (:types pigeon hole)
               (:predicates (flying ?p) (home ?p) (free ?h) (in ?p ?h))
               (:action land :parameters (?p - pigeon ?h - hole)
                 :precondition (and (flying ?p) (free ?h))
                 :effect (and (not (flying ?p)) (not (free ?h)) (in ?p ?h) (home ?p))))",
        );
        let each =
            |count, form: &str| (0..count).map(|n| form.replace('#', &n.to_string())).join(" ");
        let objects = format!("{} - pigeon {} - hole", each(16, "p#"), each(15, "h#"));
        let (init, goal) =
            (each(16, "(flying p#)") + &each(15, "(free h#)"), each(16, "(home p#)"));
        self.write(
            "crowded.pddl",
            format!(
                "(define (problem crowded) (:domain pigeons)
                   (:objects {objects}) (:init {init}) (:goal (and {goal})))"
            ),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes `copy`: `original` with each `old` replaced by `new`.
    pub fn edit(&self, original: &str, copy: &str, old: &str, new: &str) {
        let text = self.text(original);
        assert!(text.contains(old), "{original} lacks {old}");
        self.write(copy, text.replace(old, new));
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in `folder`, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
    }

    /// Starts `seasoned` with `arguments`, which are split at spaces.
    pub fn spawn(&self, arguments: &str) -> Child {
        self.start(Command::new(env!("CARGO_BIN_EXE_seasoned")).args(arguments.split(' ')))
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.spawn(arguments))
    }

    /// Runs a shell script in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.start(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_seasoned")])))
    }

    /// What a run that succeeds prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(0).json()
    }

    /// Every skill and rule in `memory`.
    #[track_caller]
    pub fn items(&self, memory: &str) -> Vec<Value> {
        let contents = self.json(&format!("show -m {memory}"));
        list(&contents["items"]).to_vec()
    }

    fn start(&self, command: &mut Command) -> Child {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").spawn().unwrap()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
