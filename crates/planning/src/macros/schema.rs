//! A macro for PDDL.

use itertools::Itertools;
use pddl::{Domain, Fact, Problem, Term};
use utility::Record;
use xxhash_rust::xxh3::xxh3_64;

use crate::search::StepPattern;
use crate::theory::Theory;
use crate::wording::Wording;
use crate::{Content, Cue, Item, Kind, Knowledge};

/// A run of steps that search takes as one move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Macro {
    /// What it does. Different variables stand for different objects.
    pub steps: Vec<StepPattern>,
    /// For a ground macro, the map that it belongs to and the name of each variable's object.
    pub ground: Option<(Map, Vec<String>)>,
    /// How many solutions taught it.
    pub examples: i64,
}

/// A hash of what no action changes in a problem: its objects and static facts, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Map(pub u64);

impl Map {
    /// The problem's map, whatever the order in which it lists things.
    pub fn of(domain: &Domain, problem: &Problem) -> Self {
        let theory = Theory::new(domain);
        let statics = problem.init.iter().filter(|fact| theory.is_static(fact.predicate));
        let text = |fact: &Fact| xxh3_64(fact.display(domain, problem).to_string().as_bytes());
        let objects = problem.objects.iter().map(|object| xxh3_64(object.name.as_bytes()));
        Self(objects.chain(statics.map(text)).sorted_unstable().dedup().fold(0, u64::wrapping_add))
    }
}

impl Content for Macro {
    const KIND: Kind = Kind::Macros;
    const NOUN: &'static str = "macro";
    const ATTENTION: usize = 64;
    const CAPACITY: usize = 512;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.macros
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.macros
    }

    fn describe(&self, domain: &Domain) -> String {
        let Some((_, names)) = &self.ground else {
            let mut wording = Wording::new(domain);
            let mut steps = self.steps.iter().map(|it| wording.step(it.action, &it.terms));
            return format!("in one move: {}", steps.join(" "));
        };
        let name = |term: &Term| match *term {
            Term::Variable(variable) => &names[variable.index()],
            Term::Object(constant) => &domain.constants[constant].name,
        };
        let text = |step: &StepPattern| {
            let words = [&domain.actions[step.action].name].into_iter();
            format!("({})", words.chain(step.terms.iter().map(name)).join(" "))
        };
        format!("in one move, on one map: {}", self.steps.iter().map(text).join(" "))
    }

    fn cues(&self) -> Vec<Cue> {
        vec![self.ground.as_ref().map_or(Cue::ALWAYS, |(map, _)| Cue::new(map.0))]
    }

    fn cues_in(domain: &Domain, problem: &Problem) -> Vec<Cue> {
        vec![Cue::ALWAYS, Cue::new(Map::of(domain, problem).0)]
    }

    fn priority(&self, record: &Record) -> i64 {
        self.examples.saturating_add(record.used)
    }
}
