; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-3) (:domain greenhouse)
  (:objects
    a1 a2 a3 b1 b2 b3 c1 c2 c3 - tile
    b2-left b2-right a2-left - bed
    basil1 leek1 tomato1 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path b1 b2) (path b2 b1)
    (path b2 b3) (path b3 b2) (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2)
    (path a1 b1) (path b1 a1) (path a3 b3) (path b3 a3) (path b1 c1) (path c1 b1)
    (path b3 c3) (path c3 b3) (tap-at a3) (robot-at a1) (hand-free)
    (beside b2-left b2) (bare b2-left) (uncovered b2-left) (waiting-at basil1 c1)
    (beside b2-right b2) (bare b2-right) (uncovered b2-right) (waiting-at leek1 c1)
    (beside a2-left a2) (bare a2-left) (uncovered a2-left) (waiting-at tomato1 a1))
  (:goal (and
    (tucked-in b2-left) (planted leek1 b2-right) (planted tomato1 a2-left)
    (watered a2-left) (planted basil1 b2-left) (tucked-in a2-left) (watered b2-right)
    (watered b2-left))))
