//! Your own Q-learner.
//!
//! Build `t` and `r`, and start `q` at zeros. For each episode, write `q =
//! play_episode(…)` with `pick(STATES.to_vec())` as the start. End with the
//! pair `(q, safe_route(q, t, 1))`.

use crate::*;

/// Trains the prince from a table of zeros, with α = 1, ε = 0.3 and random
/// starts. Returns the table, and the route from cell 1.
pub fn capstone(gamma: f64, episodes: usize) -> (Matrix, Vec<usize>) {
    let t = build_t();
    let r = build_r();
    let mut q = [[0.0; 17]; 17];
    for _ in 0..episodes {
        let start = pick(STATES.to_vec());
        q = play_episode(q, t, r, start, 1.0, 0.3, gamma);
    }
    (q, safe_route(q, t, 1))
}
