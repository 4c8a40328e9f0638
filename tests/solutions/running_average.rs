//! Follow one entry.
//!
//! Start at `0.0`, and call your `update_value` once for each target.

use crate::*;

/// Where an entry that starts at 0 ends up, after an update towards each of
/// the targets in turn.
pub fn running_average(targets: Vec<f64>, alpha: f64) -> f64 {
    let mut value = 0.0;
    for target in targets {
        value = update_value(value, target, alpha);
    }
    value
}
