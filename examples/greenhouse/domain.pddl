; A robot tends a greenhouse. It carries seedlings from the benches to their beds, waters them
; from a tank that holds one drink, and tucks the tender ones in under a cloche for the night.
;
; Order matters: an empty bed cannot be watered, and neither can one under a cloche.

(define (domain greenhouse)
  (:requirements :strips :typing)
  (:types tile bed seedling)

  (:predicates
    (path ?from ?to - tile)
    (beside ?bed - bed ?tile - tile)
    (tap-at ?tile - tile)
    (robot-at ?tile - tile)
    (hand-free)
    (tank-full)
    (holding ?seedling - seedling)
    (waiting-at ?seedling - seedling ?tile - tile)
    (planted ?seedling - seedling ?bed - bed)
    (bare ?bed - bed)
    (growing ?bed - bed)
    (watered ?bed - bed)
    (uncovered ?bed - bed)
    (tucked-in ?bed - bed))

  (:action roll
    :parameters (?from ?to - tile)
    :precondition (and (robot-at ?from) (path ?from ?to))
    :effect (and (not (robot-at ?from)) (robot-at ?to)))

  (:action pick-up
    :parameters (?seedling - seedling ?tile - tile)
    :precondition (and (robot-at ?tile) (waiting-at ?seedling ?tile) (hand-free))
    :effect (and (not (waiting-at ?seedling ?tile)) (not (hand-free)) (holding ?seedling)))

  (:action put-down
    :parameters (?seedling - seedling ?tile - tile)
    :precondition (and (robot-at ?tile) (holding ?seedling))
    :effect (and (not (holding ?seedling)) (waiting-at ?seedling ?tile) (hand-free)))

  (:action plant
    :parameters (?seedling - seedling ?bed - bed ?tile - tile)
    :precondition (and (robot-at ?tile) (beside ?bed ?tile) (holding ?seedling)
                       (bare ?bed) (uncovered ?bed))
    :effect (and (not (holding ?seedling)) (not (bare ?bed))
                 (planted ?seedling ?bed) (growing ?bed) (hand-free)))

  (:action fill-tank
    :parameters (?tile - tile)
    :precondition (and (robot-at ?tile) (tap-at ?tile))
    :effect (tank-full))

  (:action water
    :parameters (?bed - bed ?tile - tile)
    :precondition (and (robot-at ?tile) (beside ?bed ?tile) (tank-full)
                       (growing ?bed) (uncovered ?bed))
    :effect (and (not (tank-full)) (watered ?bed)))

  (:action lower-cloche
    :parameters (?bed - bed ?tile - tile)
    :precondition (and (robot-at ?tile) (beside ?bed ?tile) (uncovered ?bed) (hand-free))
    :effect (and (not (uncovered ?bed)) (tucked-in ?bed)))

  (:action lift-cloche
    :parameters (?bed - bed ?tile - tile)
    :precondition (and (robot-at ?tile) (beside ?bed ?tile) (tucked-in ?bed) (hand-free))
    :effect (and (not (tucked-in ?bed)) (uncovered ?bed))))
