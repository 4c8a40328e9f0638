//! Find the best legal moves.
//!
//! `legal_moves(t, state)` lists the candidates. Go through them once to find
//! the highest value, starting from `f64::NEG_INFINITY`. Ask for them again,
//! and `push` each one that has that value onto a `Vec::new()`.

use crate::*;

/// Every legal move from `state` that shares the highest value. A move is the
/// cell moved to, so its value is `q[state][next]`.
pub fn best_moves(q: Matrix, t: Matrix, state: usize) -> Vec<usize> {
    let mut highest = f64::NEG_INFINITY;
    for next in legal_moves(t, state) {
        highest = highest.max(q[state][next]);
    }
    let mut best = Vec::new();
    for next in legal_moves(t, state) {
        if q[state][next] == highest {
            best.push(next);
        }
    }
    best
}
