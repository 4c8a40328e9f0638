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
    todo!()
}
