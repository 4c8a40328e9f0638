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
    todo!()
}
