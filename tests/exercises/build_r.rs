use crate::*;

/// `r[i][j]` is the reward for moving from cell i to cell j. Entering 6 pays
/// 0, entering 7 pays -5, entering 16 pays 10, and the jump pays 5.
pub fn build_r() -> Matrix {
    let mut r = [[-1.0; 17]; 17];
    todo!()
}
