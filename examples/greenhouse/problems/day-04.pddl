; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-4) (:domain greenhouse)
  (:objects
    a1 a2 a3 a4 b1 b2 b3 b4 c1 c2 c3 c4 d1 d2 d3 d4 - tile
    b2-right a2-left d3-right c2-left - bed
    basil1 leek1 tomato1 chilli1 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path a3 a4) (path a4 a3)
    (path b1 b2) (path b2 b1) (path b2 b3) (path b3 b2) (path b3 b4) (path b4 b3)
    (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2) (path c3 c4) (path c4 c3)
    (path d1 d2) (path d2 d1) (path d2 d3) (path d3 d2) (path d3 d4) (path d4 d3)
    (path a1 b1) (path b1 a1) (path a4 b4) (path b4 a4) (path b1 c1) (path c1 b1)
    (path b4 c4) (path c4 b4) (path c1 d1) (path d1 c1) (path c4 d4) (path d4 c4)
    (tap-at a4) (tap-at d4) (robot-at a1) (hand-free)
    (beside b2-right b2) (bare b2-right) (uncovered b2-right) (waiting-at basil1 a1)
    (beside a2-left a2) (bare a2-left) (uncovered a2-left) (waiting-at leek1 a1)
    (beside d3-right d3) (bare d3-right) (uncovered d3-right) (waiting-at tomato1 b1)
    (beside c2-left c2) (bare c2-left) (uncovered c2-left) (waiting-at chilli1 d1))
  (:goal (and
    (planted leek1 a2-left) (planted tomato1 d3-right) (watered a2-left)
    (tucked-in b2-right) (planted basil1 b2-right) (watered d3-right) (tucked-in d3-right)
    (planted chilli1 c2-left) (watered b2-right) (watered c2-left) (tucked-in c2-left))))
