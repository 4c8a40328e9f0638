//! Build T.
//!
//! Loop with `for i in 1..=16`, and set `t[i][i + 1] = 1.0` and so on inside
//! the four edge tests. A second loop can clear the columns of the walls, and
//! row 13. Set the jump last.

use crate::*;

/// `t[i][j]` is 1 where the prince may move from cell i to cell j.
/// Cells 10, 11 and 14 are walls, and the only move from 13 is to 15.
pub fn build_t() -> Matrix {
    let mut t = [[0.0; 17]; 17];
    for i in 1..=16 {
        if i % 4 != 1 {
            t[i][i - 1] = 1.0;
        }
        if i % 4 != 0 {
            t[i][i + 1] = 1.0;
        }
        if i > 4 {
            t[i][i - 4] = 1.0;
        }
        if i < 13 {
            t[i][i + 4] = 1.0;
        }
    }
    for i in 1..=16 {
        for wall in [10, 11, 14] {
            t[i][wall] = 0.0;
        }
        t[13][i] = 0.0;
    }
    t[13][15] = 1.0;
    t
}
