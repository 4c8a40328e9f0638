//! Average over the slips.
//!
//! Work out a target for each of the three outcomes. The first has chance `1.0
//! - slip`, and the other two share the rest equally.

/// What a move is worth on ice. Outcome 0 is the intended one, and outcomes 1
/// and 2 are the slides to each side. `slip` is the chance of any slide, and
/// `values` are those of the cells that the outcomes land on.
pub fn ice_average(
    slip: f64,
    rewards: [f64; 3],
    values: [f64; 3],
    gamma: f64,
) -> f64 {
    let chances = [1.0 - slip, slip / 2.0, slip / 2.0];
    let mut average = 0.0;
    for i in 0..3 {
        average += chances[i] * (rewards[i] + gamma * values[i]);
    }
    average
}
