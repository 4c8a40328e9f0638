//! Play one episode.
//!
//! Loop `while state != PRINCESS`. Use your `epsilon_greedy` to get `next`,
//! your `td_target` with the reward `r[state][next]`, and your `update_value`.
//! Do not forget to move on with `state = next`.

use crate::*;

/// Plays from `state` to the princess, updating `q` after every move, and
/// returns the new table.
pub fn play_episode(
    mut q: Matrix,
    t: Matrix,
    r: Matrix,
    mut state: usize,
    alpha: f64,
    epsilon: f64,
    gamma: f64,
) -> Matrix {
    while state != PRINCESS {
        let next = epsilon_greedy(q, t, state, epsilon);
        let target = td_target(q, t, r[state][next], next, gamma);
        q[state][next] = update_value(q[state][next], target, alpha);
        state = next;
    }
    q
}
