//! Discount a return.
//!
//! Keep a weight that starts at `1.0`. Add each reward times the weight, and
//! only then multiply the weight by `gamma`.

/// The first reward, plus γ times the second, plus γ² times the third,
/// and so on.
pub fn discounted_return(rewards: Vec<f64>, gamma: f64) -> f64 {
    let mut total = 0.0;
    let mut weight = 1.0;
    for reward in rewards {
        total += weight * reward;
        weight *= gamma;
    }
    total
}
