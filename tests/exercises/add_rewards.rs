/// The return of an episode: the sum of its rewards.
pub fn add_rewards(rewards: Vec<f64>) -> f64 {
    todo!()
}
