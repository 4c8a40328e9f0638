use crate::*;

/// Trains the prince from a table of zeros, with α = 1, ε = 0.3 and random
/// starts. Returns the table, and the route from cell 1.
pub fn capstone(gamma: f64, episodes: usize) -> (Matrix, Vec<usize>) {
    todo!()
}
