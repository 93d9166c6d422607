//! Selective acquisition: of the skills that examples suggest, keep those that a goal can call on.

use std::collections::BTreeSet;

use pddl::PredicateId;

use super::Skill;
use crate::world::World;
use crate::{Item, Knowledge, Standing};

/// Skills that have been explained but not yet retained.
#[derive(Default)]
pub struct Lessons {
    skills: Vec<Item<Skill>>,
    /// The predicates of the goals seen.
    wanted: BTreeSet<PredicateId>,
    /// Whether a retired skill that is taught again comes back, in reserve.
    revives: bool,
}

impl Lessons {
    /// Lessons from a problem that skills failed on, which may show that a retired one is needed.
    pub fn from_failure() -> Self {
        Self { revives: true, ..Self::default() }
    }

    /// Notes what the goals are about, and what may stand in the way of a route.
    pub fn aim_at(&mut self, World { task, routes, .. }: &World) {
        let conditions = routes.movers().iter().flat_map(|mover| &mover.open.literals);
        self.wanted.extend(conditions.filter_map(|it| Some(it.atom()?.predicate)));
        let predicates = task.domain.predicates.indices();
        self.wanted.extend(predicates.filter(|&it| !task.goals.all(it).is_empty()));
    }

    /// Adds an example of `skill`.
    pub fn add(&mut self, skill: Skill, origin: &str) {
        match self.skills.iter_mut().find(|known| known.content.is_same(&skill)) {
            Some(known) => known.content.merge(skill),
            None => self.skills.push(Item::new(skill, origin)),
        }
    }

    /// Moves into `knowledge` the skills for goals, for their gaps, and so on. The rest stay, in
    /// case later lessons need them. Says whether `knowledge` can now do anything new.
    pub fn retain_in(&mut self, knowledge: &mut Knowledge) -> bool {
        let mut is_news = false;
        loop {
            for step in knowledge.skills.iter().flat_map(|skill| &skill.content.steps) {
                self.wanted.extend(step.gaps.keys().chain(&step.routes).map(|atom| atom.predicate));
            }
            let is_wanted = |it: &mut Item<Skill>| self.wanted.contains(&it.content.head.predicate);
            let wanted: Vec<_> = self.skills.extract_if(.., is_wanted).collect();
            if wanted.is_empty() {
                return is_news;
            }
            for lesson in wanted {
                let same =
                    knowledge.skills.iter_mut().find(|it| it.content.is_same(&lesson.content));
                if let Some(Item { content: known, standing, .. }) = same {
                    if self.revives && *standing == Standing::Retired {
                        (*standing, is_news) = (Standing::Reserve, true);
                    }
                    let before = soft_count(known);
                    known.merge(lesson.content);
                    is_news |= soft_count(known) > before;
                } else {
                    knowledge.skills.push(lesson);
                    is_news = true;
                }
            }
        }
    }
}

fn soft_count(skill: &Skill) -> usize {
    skill.steps.iter().map(|step| step.gaps.len() + step.routes.len()).sum()
}
