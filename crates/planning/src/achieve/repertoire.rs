//! The knowledge that one attempt uses, and the account of how it fared.

use index_vec::IndexVec;
use pddl::{ActionId, Atom, PredicateId};
use rustc_hash::{FxHashMap, FxHashSet};
use utility::{Budget, Record};

use crate::skills::{Method, Skill};
use crate::task::Task;
use crate::{Item, Knowledge, Rule, Standing};

/// The work of making one skill ready for a task.
const METHOD_WORK: u64 = 400;

/// Skills indexed by what they achieve, and the control rules in force.
#[derive(Default)]
pub struct Repertoire {
    methods: IndexVec<PredicateId, Vec<Method>>,
    /// The rules in force, with their indices.
    pub rules: Vec<(usize, Rule)>,
    /// The eager ones among them. The most specific goes first, as in any production system.
    pub(super) eager: Vec<(usize, ActionId)>,
}

impl Repertoire {
    /// The skills that stand no lower than `standing`, and no rule.
    pub fn new(task: &Task, skills: &[Item<Skill>], standing: Standing, budget: &Budget) -> Self {
        let mut methods: IndexVec<PredicateId, Vec<Method>> =
            task.domain.predicates.iter().map(|_| Vec::new()).collect();
        let gaps = skills.iter().flat_map(|it| &it.content.steps).flat_map(|it| it.gaps.keys());
        let gaps: FxHashSet<_> = gaps.map(|gap| gap.predicate).collect();

        for (index, skill) in skills.iter().enumerate().filter(|(_, it)| it.standing <= standing) {
            budget.spend(METHOD_WORK);
            let head = &skill.content.head;
            let is_achievable =
                |it: &Atom| gaps.contains(&it.predicate) && task.theory.can_add_without(it, head);
            methods[head.predicate].extend(Method::new(task, index, &skill.content, is_achievable));
        }
        for methods in &mut methods {
            // A skill of several hops is dear to match, and chaining single hops does its job.
            let single =
                methods.iter().filter(|it| it.hop.is_some()).map(|it| it.steps.len()).min();
            methods.retain(|it| {
                it.hop.is_none() || single.is_none_or(|single| it.steps.len() < 2 * single)
            });
            methods.sort_by_key(|method: &Method| (method.least_weight, method.disturbance));
        }
        Self { methods, rules: Vec::new(), eager: Vec::new() }
    }

    /// Puts these rules in force, and no others.
    pub fn follow(&mut self, task: &Task, rules: impl IntoIterator<Item = (usize, Rule)>) {
        self.rules = rules.into_iter().collect();
        let eager = |(index, rule): &(usize, Rule)| match rule {
            Rule::Eager(action) => Some((*index, *action)),
            _ => None,
        };
        self.eager = self.rules.iter().filter_map(eager).collect();
        let conditions = |action| task.theory.schema(action).map(|it| it.preconditions.len());
        self.eager.sort_by_key(|&(_, action)| std::cmp::Reverse(conditions(action)));
    }

    /// The methods for a predicate, lightest first.
    pub(super) fn methods(&self, predicate: PredicateId) -> &[Method] {
        &self.methods[predicate]
    }
}

/// What each item cost and did, by its index.
#[derive(Debug, Default)]
pub struct Ledger {
    skills: FxHashMap<usize, Record>,
    rules: FxHashMap<usize, Record>,
}

impl Ledger {
    pub fn skill(&mut self, index: usize) -> &mut Record {
        self.skills.entry(index).or_default()
    }

    pub fn rule(&mut self, index: usize) -> &mut Record {
        self.rules.entry(index).or_default()
    }

    pub fn without_rules(self) -> Self {
        Self { rules: FxHashMap::default(), ..self }
    }

    /// Adds the account to the items' records. Each use is credited with the item's mean saving:
    /// a skill's is known from its examples, and a rule's from when it was measured.
    pub fn post(self, knowledge: &mut Knowledge) {
        for (index, record) in self.skills {
            let skill = &mut knowledge.skills[index];
            if record.used > 0 {
                skill.standing = Standing::Active;
            }
            skill.record += Record { saved_work: record.used * skill.content.saving(), ..record };
        }
        for (index, record) in self.rules {
            let rule = &mut knowledge.rules[index];
            rule.record += rule.record.extrapolated(record);
        }
    }
}
