/// The value after moving the fraction `alpha` of the way to `target`.
pub fn update_value(old: f64, target: f64, alpha: f64) -> f64 {
    todo!()
}
