/// A move's new value, with α = 0.5 and γ = 0.9. `next_row` holds the values
/// of the four moves in the cell that it led to.
pub fn fix_bugs(
    old: f64,
    reward: f64,
    next_row: [f64; 4],
    terminated: bool,
    truncated: bool,
) -> f64 {
    let mut best: f64 = 0.0;
    for value in next_row {
        best = best.max(value);
    }
    let done = terminated || truncated;
    let target = if done { reward } else { reward + 0.9 * best };
    old + 0.5 * (old - target)
}
