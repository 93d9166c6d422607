//! A maze without loops. It stands in for the state space of FUNES, which the paper leaves out.

use fastrand::Rng;
use planning::search::Space;
use utility::Budget;

/// Cells along each wall.
const SIDE: usize = 16;

/// A cell's number, row by row.
pub type Cell = usize;

/// For each cell, the cells that it opens onto.
pub struct Maze(Vec<Vec<Cell>>);

impl Maze {
    /// Carves the passages by a random depth-first walk.
    pub fn random(random: &mut Rng) -> Self {
        let mut passages = vec![Vec::new(); SIDE * SIDE];
        let mut walk = vec![random.usize(..passages.len())];
        while let Some(&cell) = walk.last() {
            let is_fresh = |&next: &Cell| distance(cell, next) == 1 && passages[next].is_empty();
            let fresh: Vec<Cell> = (0..passages.len()).filter(is_fresh).collect();
            if let Some(next) = random.choice(fresh) {
                passages[cell].push(next);
                passages[next].push(cell);
                walk.push(next);
            } else {
                walk.pop();
            }
        }
        Self(passages)
    }

    /// From any cell to any cell.
    pub fn errand(&self, random: &mut Rng) -> Errand<'_> {
        let [start, goal] = [(); 2].map(|()| random.usize(..self.0.len()));
        Errand { maze: self, start, goal }
    }
}

/// The Manhattan distance, which knows nothing of the walls.
pub fn distance(from: Cell, to: Cell) -> u64 {
    ((from / SIDE).abs_diff(to / SIDE) + (from % SIDE).abs_diff(to % SIDE)) as u64
}

/// One problem. A move names the cell that it leads to.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    maze: &'a Maze,
    pub start: Cell,
    pub goal: Cell,
}

/// `moves` from `start`, without the detours by which macros overshoot and come back.
pub fn straighten(start: Cell, moves: &[Cell]) -> Vec<Cell> {
    let mut path = vec![start];
    for &cell in moves {
        path.truncate(path.iter().position(|&it| it == cell).unwrap_or(path.len()));
        path.push(cell);
    }
    path.split_off(1)
}

impl Space for Errand<'_> {
    type State = Cell;
    type Move = Cell;

    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == self.goal
    }

    fn moves(&mut self, &cell: &Cell, moves: &mut Vec<Cell>, _: &Budget) {
        moves.extend(&self.maze.0[cell]);
    }

    fn apply(&mut self, _: &Cell, next: Cell, _: &Budget) -> Cell {
        next
    }
}
