use crate::*;

/// With chance `epsilon`, any legal move. Otherwise, one of the best.
pub fn epsilon_greedy(
    q: Matrix,
    t: Matrix,
    state: usize,
    epsilon: f64,
) -> usize {
    todo!()
}
