//! Update with α.
//!
//! The gap is the target minus the old value. Add a fraction of it to the old
//! value.

/// The value after moving the fraction `alpha` of the way to `target`.
pub fn update_value(old: f64, target: f64, alpha: f64) -> f64 {
    old + alpha * (target - old)
}
