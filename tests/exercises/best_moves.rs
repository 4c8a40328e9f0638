use crate::*;

/// Every legal move from `state` that shares the highest value. A move is the
/// cell moved to, so its value is `q[state][next]`.
pub fn best_moves(q: Matrix, t: Matrix, state: usize) -> Vec<usize> {
    todo!()
}
