use crate::*;

/// Where an entry that starts at 0 ends up, after an update towards each of
/// the targets in turn.
pub fn running_average(targets: Vec<f64>, alpha: f64) -> f64 {
    todo!()
}
