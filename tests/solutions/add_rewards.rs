//! Add up a return.
//!
//! Start a total at `0.0` with `let mut`, add each reward to it in a `for`
//! loop, and end with `total` on a line of its own.

/// The return of an episode: the sum of its rewards.
pub fn add_rewards(rewards: Vec<f64>) -> f64 {
    let mut total = 0.0;
    for reward in rewards {
        total += reward;
    }
    total
}
