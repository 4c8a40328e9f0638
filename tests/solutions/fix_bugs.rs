//! Three bugs in one update.
//!
//! Ask three questions. What if every value in the next row is negative? Does a
//! time limit end the future? Which way does the update move?

/// A move's new value, with α = 0.5 and γ = 0.9. `next_row` holds the values
/// of the four moves in the cell that it led to.
pub fn fix_bugs(
    old: f64,
    reward: f64,
    next_row: [f64; 4],
    terminated: bool,
    truncated: bool,
) -> f64 {
    let _ = truncated; // a time limit changes nothing about the target
    let mut best = f64::NEG_INFINITY;
    for value in next_row {
        best = best.max(value);
    }
    let target = if terminated { reward } else { reward + 0.9 * best };
    old + 0.5 * (target - old)
}
