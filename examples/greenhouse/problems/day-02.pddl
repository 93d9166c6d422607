; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-2) (:domain greenhouse)
  (:objects
    a1 a2 a3 b1 b2 b3 c1 c2 c3 - tile
    a2-right c2-left - bed
    basil1 leek1 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path b1 b2) (path b2 b1)
    (path b2 b3) (path b3 b2) (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2)
    (path a1 b1) (path b1 a1) (path a3 b3) (path b3 a3) (path b1 c1) (path c1 b1)
    (path b3 c3) (path c3 b3) (tap-at a3) (robot-at a1) (hand-free)
    (beside a2-right a2) (bare a2-right) (uncovered a2-right) (waiting-at basil1 b1)
    (beside c2-left c2) (bare c2-left) (uncovered c2-left) (waiting-at leek1 a1))
  (:goal (and
    (tucked-in a2-right) (watered a2-right) (planted leek1 c2-left) (watered c2-left)
    (planted basil1 a2-right))))
