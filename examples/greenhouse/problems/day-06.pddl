; Synthetic: written by `cargo run --example greenhouse`.
(define (problem day-6) (:domain greenhouse)
  (:objects
    a1 a2 a3 a4 b1 b2 b3 b4 c1 c2 c3 c4 d1 d2 d3 d4 - tile
    a3-right b2-right c2-right d3-left b3-left d3-right b2-left d2-left - bed
    basil1 leek1 tomato1 chilli1 kale1 melon1 thyme1 basil2 - seedling)
  (:init
    (path a1 a2) (path a2 a1) (path a2 a3) (path a3 a2) (path a3 a4) (path a4 a3)
    (path b1 b2) (path b2 b1) (path b2 b3) (path b3 b2) (path b3 b4) (path b4 b3)
    (path c1 c2) (path c2 c1) (path c2 c3) (path c3 c2) (path c3 c4) (path c4 c3)
    (path d1 d2) (path d2 d1) (path d2 d3) (path d3 d2) (path d3 d4) (path d4 d3)
    (path a1 b1) (path b1 a1) (path a4 b4) (path b4 a4) (path b1 c1) (path c1 b1)
    (path b4 c4) (path c4 b4) (path c1 d1) (path d1 c1) (path c4 d4) (path d4 c4)
    (tap-at a4) (tap-at d4) (robot-at a1) (hand-free)
    (beside a3-right a3) (bare a3-right) (uncovered a3-right) (waiting-at basil1 d1)
    (beside b2-right b2) (bare b2-right) (uncovered b2-right) (waiting-at leek1 a1)
    (beside c2-right c2) (bare c2-right) (uncovered c2-right) (waiting-at tomato1 d1)
    (beside d3-left d3) (bare d3-left) (uncovered d3-left) (waiting-at chilli1 c1)
    (beside b3-left b3) (bare b3-left) (uncovered b3-left) (waiting-at kale1 d1)
    (beside d3-right d3) (bare d3-right) (uncovered d3-right) (waiting-at melon1 a1)
    (beside b2-left b2) (bare b2-left) (uncovered b2-left) (waiting-at thyme1 b1)
    (beside d2-left d2) (bare d2-left) (uncovered d2-left) (waiting-at basil2 c1))
  (:goal (and
    (tucked-in d3-left) (watered b2-right) (tucked-in d3-right) (planted kale1 b3-left)
    (watered d3-left) (watered a3-right) (tucked-in d2-left) (tucked-in c2-right)
    (watered c2-right) (planted melon1 d3-right) (planted tomato1 c2-right)
    (watered b2-left) (tucked-in a3-right) (watered d2-left) (watered b3-left)
    (planted chilli1 d3-left) (planted thyme1 b2-left) (planted basil1 a3-right)
    (planted leek1 b2-right) (watered d3-right) (planted basil2 d2-left))))
