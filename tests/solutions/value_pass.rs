//! One pass of value iteration.
//!
//! For each cell in `STATES`, start its new value at `f64::NEG_INFINITY`, and
//! raise it to `r[state][next] + gamma * old[next]` for each legal move that is
//! better.

use crate::*;

/// The value of each cell in `STATES` after one more look ahead, given the
/// `old` values. Every other cell stays at 0.
pub fn value_pass(
    old: [f64; 17],
    t: Matrix,
    r: Matrix,
    gamma: f64,
) -> [f64; 17] {
    let mut new: [f64; 17] = [0.0; 17];
    for state in STATES {
        new[state] = f64::NEG_INFINITY;
        for next in legal_moves(t, state) {
            new[state] = new[state].max(r[state][next] + gamma * old[next]);
        }
    }
    new
}
