use crate::*;

/// SARSA's target for a move that paid `reward` and led to the cell `next`,
/// from which the prince has chosen to move to the cell `then`.
pub fn sarsa_target(
    q: Matrix,
    reward: f64,
    next: usize,
    then: usize,
    gamma: f64,
) -> f64 {
    todo!()
}
