//! A domain file.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::Read;
use super::action::read_action;
use super::axioms::read_strata;
use super::declarations::{read_functions, read_objects, read_predicates};
use super::definition::Definition;
use super::types::read_types;
use super::vocabulary::{Vocabulary, type_names};
use crate::syntax::Document;
use crate::{Action, ActionId, Domain, Error, Source};

const SECTIONS: [&str; 6] =
    [":types", ":constants", ":predicates", ":functions", ":derived", ":action"];

/// Reads and checks a domain.
pub fn read_domain(source: &Source) -> Result<Read<Domain>, Error> {
    let document = Document::parse(source)?;
    let definition = Definition::read(&document, "domain", &SECTIONS)?;
    let mut domain = declarations(&definition)?;
    domain.strata =
        read_strata(definition.sections(":derived"), &Vocabulary::new(&domain, &domain.constants))?;
    domain.actions = actions(&definition, &domain)?;
    Ok(Read { value: domain, warnings: document.take_warnings() })
}

/// The domain without its axioms and actions.
fn declarations(definition: &Definition) -> Result<Domain, Error> {
    let types = read_types(definition.bodies(":types"))?;
    let type_names = type_names(&types);
    let declared = definition.bodies(":predicates").flatten();
    let heads = definition.bodies(":derived").filter_map(|body| body.peek());
    Ok(Domain {
        name: definition.name.text().to_owned(),
        constants: read_objects(&[], definition.bodies(":constants"), &type_names)?,
        predicates: read_predicates(declared, heads, &type_names)?,
        functions: read_functions(definition.bodies(":functions"), &type_names)?,
        types,
        actions: IndexVec::new(),
        strata: Vec::new(),
    })
}

fn actions(definition: &Definition, domain: &Domain) -> Result<IndexVec<ActionId, Action>, Error> {
    let vocabulary = Vocabulary::new(domain, &domain.constants);
    let derived = domain.derived_predicates();
    let mut names = FxHashSet::default();
    let mut actions = IndexVec::new();
    for (keyword, mut body) in definition.sections(":action") {
        let name = body.next().ok_or_else(|| keyword.invalid("the action has no name"))?;
        if !names.insert(name.text()) {
            let help = "a plan could not say which one it means; rename one".to_owned();
            return Err(name.invalid(format!("two actions are named `{name}`")).with_help(help));
        }
        actions.push(read_action(name, body, &vocabulary, &derived)?);
    }
    Ok(actions)
}
