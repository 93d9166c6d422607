//! A sequential plan, as any planner writes it.

use itertools::Itertools;

use crate::names::Names;
use crate::syntax::{Document, Items, Node};
use crate::{ActionId, Domain, Error, Flaw, ObjectId, Plan, Problem, Reason, Source, Step};

/// Why a file does not give a plan for the task.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PlanError {
    /// The text is not a plan: bad input.
    #[error(transparent)]
    Unreadable(#[from] Error),
    /// A step is not one of this task's: an invalid plan.
    #[error(transparent)]
    Invalid(#[from] Flaw),
}

/// Reads the steps of a plan in the order of the text, without executing them.
///
/// A step is `(action a b)`, perhaps after a label such as `0:` and before a note such as `[1]`.
/// After a label the brackets may be left out, as FF does.
pub fn read_plan(domain: &Domain, problem: &Problem, source: &Source) -> Result<Plan, PlanError> {
    let document = Document::parse(source)?;
    let actions = Names::new("action", &domain.actions, |action| &action.name);
    let objects = Names::new("object", &problem.objects, |object| &object.name);
    let mut items = document.items();
    let mut plan = Plan::new();
    while let Some((name, arguments)) = next_step(&mut items)? {
        let step = resolve(name, &arguments, domain, &actions, &objects).map_err(|reason| {
            let words = [name].into_iter().chain(arguments).join(" ");
            Flaw::at(plan.len(), format!("({words})"), reason)
        })?;
        plan.push(step);
    }
    Ok(plan)
}

/// The action's name and the arguments of the next step.
fn next_step<'a>(items: &mut Items<'a>) -> Result<Option<(Node<'a>, Vec<Node<'a>>)>, Error> {
    const STEP: &str = "a step such as `(move a b)`";
    let mut label = None;
    while let Some(item) = items.next() {
        let words: Vec<Node> = if item.is_list() {
            item.items().collect()
        } else if is_label(item) || (item.text() == "step" && items.peek().is_some_and(is_label)) {
            label = Some(item);
            continue;
        } else if item.text().starts_with('[') {
            rest_of_line(item, items, |last, _| !last.text().ends_with(']'));
            continue;
        } else if label.is_some_and(|label| item.is_on_line_of(label)) {
            rest_of_line(item, items, |_, next| !next.text().starts_with('['))
        } else {
            return Err(item.expected(STEP));
        };
        if let Some(list) = words.iter().find(|word| word.is_list()) {
            return Err(list.expected("the name of an action or an object"));
        }
        let (&name, arguments) = words.split_first().ok_or_else(|| item.expected(STEP))?;
        return Ok(Some((name, arguments.to_vec())));
    }
    Ok(None)
}

/// Takes `first` and the words after it on its line, while `goes_on` from one to the next.
fn rest_of_line<'a>(
    first: Node<'a>,
    items: &mut Items<'a>,
    goes_on: impl Fn(Node, Node) -> bool,
) -> Vec<Node<'a>> {
    let after = |&last: &Node<'a>| {
        items
            .peek()
            .filter(|&next| !next.is_list() && next.is_on_line_of(last) && goes_on(last, next))?;
        items.next()
    };
    std::iter::successors(Some(first), after).collect()
}

/// A step's number or time: `3:`, `0.001:`, or either half of `3 :`.
fn is_label(node: Node) -> bool {
    let number = node.text().strip_suffix(':').unwrap_or(node.text());
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

fn resolve(
    name: Node,
    arguments: &[Node],
    domain: &Domain,
    actions: &Names<ActionId>,
    objects: &Names<ObjectId>,
) -> Result<Step, Reason> {
    let action = actions.get(name.text()).ok_or_else(|| Reason::UnknownAction {
        name: name.to_string(),
        nearest: actions.nearest(name.text()).map(str::to_owned),
    })?;
    Reason::check_arity(&domain.actions[action], arguments.len())?;
    let object = |name: &Node| {
        objects.get(name.text()).ok_or_else(|| Reason::UnknownObject {
            name: name.to_string(),
            nearest: objects.nearest(name.text()).map(str::to_owned),
        })
    };
    Ok(Step { action, arguments: arguments.iter().map(object).try_collect()? })
}
