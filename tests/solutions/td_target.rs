//! Work out the target.
//!
//! Deal with `next == PRINCESS` first. Otherwise, `best_moves(q, t, next)[0]`
//! is a best move from `next`. (Textbooks call this the TD target, for temporal
//! difference.)

use crate::*;

/// The target for a move that paid `reward` and led to the cell `next`.
pub fn td_target(
    q: Matrix,
    t: Matrix,
    reward: f64,
    next: usize,
    gamma: f64,
) -> f64 {
    if next == PRINCESS {
        return reward;
    }
    let best = best_moves(q, t, next)[0];
    reward + gamma * q[next][best]
}
