//! What a domain's structure does and does not depend on.

use seasoned_pddl::ActionId;

use crate::{POST, domain, edited};

fn structure(text: &str) -> String {
    domain(text).unwrap().value.structure()
}

/// Memories store this text, so a change to it needs a migration.
#[test]
fn the_text_of_an_action_is_fixed() {
    assert_eq!(
        domain(POST).unwrap().value.action_structure(ActionId::new(0)),
        "(:action load (?0 - van ?1 - town) (at ?0 ?1) (\
         (forall (?2 - parcel) (when (at ?2 ?1) (in ?2 ?0))) \
         (forall (?2 - parcel) (when (at ?2 ?1) (increase (total-cost) 0.1))) \
         (forall (?2 - parcel) (when (at ?2 ?1) (not (at ?2 ?1))))))"
    );
}

#[test]
fn names_and_order_do_not_matter() {
    let reworded = "(define (domain mail)
      (:action drive :parameters (?it - vehicle ?from - town ?to - town)
        :effect (and (increase (total-cost) (* (toll ?from ?to) 2.0)) (at ?it ?to) (at ?it ?to)
                     (not (at ?it ?from)))
        :precondition (and (not (remote ?to)) (and (not (= ?to ?from)) (road ?from ?to))
                           (at ?it ?from)))
      (:action load :parameters (?a - van ?b - town) :precondition (and (at ?a ?b))
        :effect (and (forall (?c - parcel) (when (at ?c ?b) (increase (total-cost) 0.1)))
                     (forall (?d - parcel) (when (at ?d ?b) (and (in ?d ?a) (not (at ?d ?b)))))))
      (:derived (remote ?x - town) (not (linked ?x depot)))
      (:derived (linked ?x ?y - town)
        (or (exists (?z - town) (and (linked ?z ?y) (road ?x ?z))) (road ?x ?y)))
      (:predicates (remote ?x - town) (linked ?x ?y - town) (road ?x ?y - town)
        (in ?x - parcel ?y - vehicle) (at ?x - (either parcel vehicle) ?y - town))
      (:functions (toll ?x ?y - town)) (:constants depot - town)
      (:types parcel town vehicle - object bike van - vehicle))";
    assert_eq!(structure(reworded), structure(POST));
}

#[test]
fn the_order_of_quantified_variables_does_not_matter() {
    let with = |variables: &str| {
        let ring =
            format!("(exists ({variables} - town) (and (road ?x ?y) (road ?y ?z) (road ?z ?x)))");
        let paths = format!("(forall ({variables} - town) (when (road ?x ?y) (road ?y ?z)))");
        structure(&POST.replace("(at ?v ?t)", &ring).replace("(at ?v ?b)", &paths))
    };
    for variables in ["?x ?z ?y", "?y ?x ?z", "?z ?y ?x"] {
        assert_eq!(with(variables), with("?x ?y ?z"));
    }
}

#[test]
fn meaning_matters() {
    for (old, new) in [
        ("(not (= ?a ?b))", ""),
        ("(remote ?b)", "(remote ?a)"),
        ("?v - van", "?v - vehicle"),
        ("?v - vehicle ?a ?b", "?v - vehicle ?b ?a"),
        ("(exists", "(forall"),
        ("0.1", "0.2"),
        ("(in ?p ?v)", "(in ?p ?v) (increase (total-cost) 0.1)"),
        ("van bike - vehicle", "van - vehicle bike"),
        ("depot - town", "depot hub - town"),
    ] {
        assert_ne!(structure(&edited(old, new).0), structure(POST), "{new}");
    }
}
