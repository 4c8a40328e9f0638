//! Build R.
//!
//! The cell entered is the second index, so loop over the first: `r[i][7] =
//! -5.0` for every `i`.

use crate::*;

/// `r[i][j]` is the reward for moving from cell i to cell j. Entering 6 pays
/// 0, entering 7 pays -5, entering 16 pays 10, and the jump pays 5.
pub fn build_r() -> Matrix {
    let mut r = [[-1.0; 17]; 17];
    for i in 1..=16 {
        r[i][6] = 0.0;
        r[i][7] = -5.0;
        r[i][16] = 10.0;
    }
    r[13][15] = 5.0;
    r
}
