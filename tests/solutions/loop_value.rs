//! Price a loop.
//!
//! One lap is worth `first + gamma * second`, and each lap counts γ² times as
//! much as the one before. Add up a thousand laps, or use the formula in this
//! chapter.

/// The discounted return of stepping between two cells for ever, when the
/// rewards go `first`, `second`, `first`, `second`, and so on. γ is below 1.
pub fn loop_value(first: f64, second: f64, gamma: f64) -> f64 {
    (first + gamma * second) / (1.0 - gamma * gamma)
}
