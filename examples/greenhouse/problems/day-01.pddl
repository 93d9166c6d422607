; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-1) (:domain greenhouse)
  (:objects
    a1 a2 a3 b1 b2 b3 c1 c2 c3 - tile
    c2-right - bed
    basil1 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path b1 b2) (path b2 b1)
    (path b2 b3) (path b3 b2) (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2)
    (path a1 b1) (path b1 a1) (path a3 b3) (path b3 a3) (path b1 c1) (path c1 b1)
    (path b3 c3) (path c3 b3) (tap-at a3) (robot-at a1) (hand-free)
    (beside c2-right c2) (bare c2-right) (uncovered c2-right) (waiting-at basil1 c1))
  (:goal (and
    (planted basil1 c2-right) (watered c2-right) (tucked-in c2-right))))
