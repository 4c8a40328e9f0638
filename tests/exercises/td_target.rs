use crate::*;

/// The target for a move that paid `reward` and led to the cell `next`.
pub fn td_target(
    q: Matrix,
    t: Matrix,
    reward: f64,
    next: usize,
    gamma: f64,
) -> f64 {
    todo!()
}
