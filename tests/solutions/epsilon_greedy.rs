//! Choose by ε-greedy.
//!
//! `roll()` gives a number from 0 to 1, and `pick(list)` gives a random item of
//! a list. Pick from `legal_moves(t, state)` or from your own `best_moves(q, t,
//! state)`.

use crate::*;

/// With chance `epsilon`, any legal move. Otherwise, one of the best.
pub fn epsilon_greedy(
    q: Matrix,
    t: Matrix,
    state: usize,
    epsilon: f64,
) -> usize {
    if roll() < epsilon {
        pick(legal_moves(t, state))
    } else {
        pick(best_moves(q, t, state))
    }
}
