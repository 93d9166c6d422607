//! The round trip between the planner's knowledge and the file, on items made by hand.

use pddl::{ActionId, Atom, Domain, ObjectId, PredicateId, Source, Term, VariableId};
use planning::{Item, Kinds, Knowledge, Place, Rule, Skill, SkillStep, Standing};
use tempfile::TempDir;

use super::checkout::Checkout;
use super::stored::Storable;
use super::vocabulary::Vocabulary;
use crate::store::Store;

const TEA: &str = "(define (domain tea) (:constants hob)
    (:predicates (hot ?k) (on ?k ?place) (full ?k))
    (:action boil :parameters (?k) :precondition (and (on ?k hob) (full ?k)) :effect (hot ?k)))";

const KETTLE: Term = Term::Variable(VariableId::from_raw_unchecked(0));
const HOB: Term = Term::Object(ObjectId::from_raw_unchecked(0));

fn domain(text: &str) -> Domain {
    pddl::read_domain(&Source::new("tea", text)).unwrap().value
}

fn atom(predicate: usize, terms: &[Term]) -> Atom {
    Atom { predicate: PredicateId::new(predicate), terms: terms.into() }
}

fn boiling() -> Skill {
    let step = SkillStep {
        action: ActionId::new(0),
        terms: vec![KETTLE],
        gaps: [(atom(2, &[KETTLE]), 1)].into(),
        routes: [atom(1, &[KETTLE, HOB])].into(),
    };
    Skill { head: atom(0, &[KETTLE]), steps: vec![step], examples: 2, search_work: 30 }
}

fn some_of_everything() -> Knowledge {
    let (hot, full) = (atom(0, &[KETTLE]), atom(2, &[KETTLE]));
    let rules = [
        Rule::Rank { goal: hot.clone(), when: None, place: Place::Last },
        Rule::Rank { goal: hot.clone(), when: Some(full.clone()), place: Place::First },
        Rule::Link { before: full, after: hot, when: Some(atom(1, &[KETTLE, HOB])) },
        Rule::Eager(ActionId::new(0)),
    ];
    Knowledge {
        skills: vec![Item::new(boiling(), "by hand")],
        rules: rules.map(|rule| Item::new(rule, "by hand")).into(),
        ..Knowledge::default()
    }
}

fn check_out<'a>(store: &'a mut Store, domain: &'a Domain) -> (Checkout<'a>, Knowledge) {
    Checkout::open(store, domain, TEA.to_owned(), Kinds::default(), &mut |_| {}).unwrap()
}

#[test]
fn what_is_committed_comes_back_the_same() {
    let (mut store, domain) = (Store::in_ram(), domain(TEA));
    check_out(&mut store, &domain).0.commit(&some_of_everything(), &[]).unwrap();
    assert_eq!(check_out(&mut store, &domain).1, some_of_everything());
}

/// If this fails, every memory in use loses its items: the change needs a migration.
#[test]
fn keys_are_spelt_as_in_format_1() {
    let (key, _) = boiling().to_stored(&Vocabulary::new(&domain(TEA)));
    assert_eq!(
        serde_json::to_string(&key).unwrap(),
        r#"{"head":["hot",[0]],"steps":[[["boil",1740085926280784814],[0]]]}"#
    );
}

#[test]
fn two_working_copies_merge() {
    let (folder, domain) = (TempDir::new().unwrap(), domain(TEA));
    let [mut first, mut second] = [(); 2].map(|()| Store::open(&folder.path().join("m")).unwrap());
    check_out(&mut first, &domain).0.commit(&some_of_everything(), &[]).unwrap();
    let (mut one, mut ones) = check_out(&mut first, &domain);
    let (mut other, mut others) = check_out(&mut second, &domain);

    let mut variant = boiling();
    variant.steps[0].gaps = [(atom(1, &[KETTLE, HOB]), 5)].into();
    let mut expected = some_of_everything();
    for (knowledge, evidence) in [(&mut ones, boiling()), (&mut others, variant)] {
        for knowledge in [knowledge, &mut expected] {
            knowledge.skills[0].content.merge(evidence.clone());
            knowledge.rules[0].record.tried += 3;
        }
    }
    ones.rules[0].standing = Standing::Reserve;
    expected.rules[0].standing = Standing::Reserve;
    one.commit(&ones, &[]).unwrap();
    other.commit(&others, &[]).unwrap();
    // A second commit has nothing to add.
    one.commit(&ones, &[]).unwrap();
    assert_eq!(check_out(&mut first, &domain).1, expected);
}

#[test]
fn a_reverted_copy_is_as_it_was_loaded() {
    let (mut store, domain) = (Store::in_ram(), domain(TEA));
    check_out(&mut store, &domain).0.commit(&some_of_everything(), &[]).unwrap();
    let (checkout, mut knowledge) = check_out(&mut store, &domain);
    knowledge.rules[1].record.used += 2;
    knowledge.skills.push(Item::new(boiling(), "practice"));
    let changes = checkout.revert(&mut knowledge);
    assert_eq!((changes.used[0].item.to_string(), changes.improvised), ("rule-2".to_owned(), 1));
    assert_eq!(knowledge, some_of_everything());
}
