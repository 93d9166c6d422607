//! Which steps practice tries.

use std::ops::ControlFlow;

use fastrand::Rng;
use pddl::{ActionId, Atom, Step, Term};
use utility::Budget;

use crate::lifted::{Literal, Query, VariableSet, instantiate};
use crate::routes::Routes;
use crate::world::World;

/// Bindings of one action that are looked at in one state. More would only repeat the lesson with
/// other objects.
const BROAD: usize = 48;

/// How many of those the deep drill tries.
const DEEP: usize = 3;

/// A way to generate steps.
pub struct Drill {
    /// Each action with what it must match, and the route conditions that it is granted.
    actions: Vec<(ActionId, Query, Vec<Atom>)>,
    most_bindings: usize,
}

impl Drill {
    /// Many steps of every action, as they really apply.
    pub fn broad(world: &World) -> Self {
        let actions =
            world.task.actions().map(|(action, _, query)| (action, query.clone(), vec![]));
        Self { actions: actions.collect(), most_bindings: BROAD }
    }

    /// A few steps of each action but the movers, with travellers put wherever they are needed.
    /// Routes are gaps in any skill, so this loses little, and gets deep even on a large map.
    pub fn deep(World { task, routes, .. }: &mut World) -> Self {
        let mut actions = Vec::new();
        for (action, schema, query) in task.actions() {
            if routes.movers().iter().all(|mover| mover.action != action) {
                let granted: Vec<Atom> =
                    schema.needs().filter(|it| is_route(it, query, routes)).cloned().collect();
                let query =
                    query.only(|it| !matches!(it, Literal::Present(it) if granted.contains(it)));
                actions.push((action, query, granted));
            }
        }
        Self { actions, most_bindings: DEEP }
    }

    pub fn successors(&self, world: &World, random: &mut Rng, budget: &Budget) -> Vec<Step> {
        let mut all = Vec::new();
        for &(action, ref query, _) in &self.actions {
            let (state, mut steps) = (&world.execution.state, Vec::new());
            let _ = query.for_each(state, &query.unbound(), VariableSet::ALL, budget, |it| {
                steps.push(Step { action, arguments: it.into() });
                if steps.len() < BROAD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            all.extend(random.choose_multiple(steps, self.most_bindings));
        }
        all
    }

    /// Takes one of the successors, unless it has no defined cost.
    pub fn take(&self, step: &Step, World { task, execution, routes }: &mut World) -> bool {
        let state = &mut execution.state;
        for atom in self.actions.iter().filter(|it| it.0 == step.action).flat_map(|it| &it.2) {
            let arguments = instantiate(&atom.terms, &step.arguments);
            let there = state.intern(atom.predicate, &arguments);
            let here =
                routes.traveller(atom.predicate, &arguments).and_then(|it| it.whereabouts(state));
            if let Some(here) = here.filter(|&here| here != there) {
                state.set(here, false);
            }
            state.set(there, true);
        }
        execution.apply(task, step.clone(), None)
    }
}

/// Whether `atom` is a route atom, judging by one object of each variable's sort.
fn is_route(atom: &Atom, query: &Query, routes: &mut Routes) -> bool {
    let sample = |term: &Term| match *term {
        Term::Variable(variable) => query.sorts[variable].members().first().copied(),
        Term::Object(object) => Some(object),
    };
    let arguments: Option<Vec<_>> = atom.terms.iter().map(sample).collect();
    arguments.is_some_and(|arguments| routes.traveller(atom.predicate, &arguments).is_some())
}
