/// The discounted return of stepping between two cells for ever, when the
/// rewards go `first`, `second`, `first`, `second`, and so on. γ is below 1.
pub fn loop_value(first: f64, second: f64, gamma: f64) -> f64 {
    todo!()
}
