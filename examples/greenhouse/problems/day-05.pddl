; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-5) (:domain greenhouse)
  (:objects
    a1 a2 a3 a4 b1 b2 b3 b4 c1 c2 c3 c4 d1 d2 d3 d4 - tile
    b3-left b2-left a3-right c3-left d2-right a2-left - bed
    basil1 leek1 tomato1 chilli1 kale1 melon1 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path a3 a4) (path a4 a3)
    (path b1 b2) (path b2 b1) (path b2 b3) (path b3 b2) (path b3 b4) (path b4 b3)
    (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2) (path c3 c4) (path c4 c3)
    (path d1 d2) (path d2 d1) (path d2 d3) (path d3 d2) (path d3 d4) (path d4 d3)
    (path a1 b1) (path b1 a1) (path a4 b4) (path b4 a4) (path b1 c1) (path c1 b1)
    (path b4 c4) (path c4 b4) (path c1 d1) (path d1 c1) (path c4 d4) (path d4 c4)
    (tap-at a4) (tap-at d4) (robot-at a1) (hand-free)
    (beside b3-left b3) (bare b3-left) (uncovered b3-left) (waiting-at basil1 c1)
    (beside b2-left b2) (bare b2-left) (uncovered b2-left) (waiting-at leek1 c1)
    (beside a3-right a3) (bare a3-right) (uncovered a3-right) (waiting-at tomato1 d1)
    (beside c3-left c3) (bare c3-left) (uncovered c3-left) (waiting-at chilli1 a1)
    (beside d2-right d2) (bare d2-right) (uncovered d2-right) (waiting-at kale1 b1)
    (beside a2-left a2) (bare a2-left) (uncovered a2-left) (waiting-at melon1 c1))
  (:goal (and
    (tucked-in b3-left) (watered c3-left) (tucked-in a3-right) (planted kale1 d2-right)
    (watered b2-left) (tucked-in a2-left) (planted chilli1 c3-left) (watered a2-left)
    (watered d2-right) (planted melon1 a2-left) (watered a3-right)
    (planted basil1 b3-left) (watered b3-left) (tucked-in c3-left)
    (planted tomato1 a3-right) (planted leek1 b2-left))))
