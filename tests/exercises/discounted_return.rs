/// The first reward, plus γ times the second, plus γ² times the third,
/// and so on.
pub fn discounted_return(rewards: Vec<f64>, gamma: f64) -> f64 {
    todo!()
}
