/// What a move is worth on ice. Outcome 0 is the intended one, and outcomes 1
/// and 2 are the slides to each side. `slip` is the chance of any slide, and
/// `values` are those of the cells that the outcomes land on.
pub fn ice_average(
    slip: f64,
    rewards: [f64; 3],
    values: [f64; 3],
    gamma: f64,
) -> f64 {
    todo!()
}
