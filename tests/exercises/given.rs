/// A matrix such as T, R or Q. Row 0 and column 0 are not used, so that
/// `q[13][15]` is the entry from cell 13 to cell 15.
pub type Matrix = [[f64; 17]; 17];

pub const PRINCESS: usize = 16;

/// The cells that the prince can move from.
pub const STATES: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 15];

/// The cells that T lets him move to from `state`.
pub fn legal_moves(t: Matrix, state: usize) -> Vec<usize> {
    (1..=16).filter(|&next| t[state][next] == 1.0).collect()
}

/// A random number from 0 up to 1.
pub fn roll() -> f64 {
    crate::checks::roll()
}

/// A random item of a list.
pub fn pick(list: Vec<usize>) -> usize {
    assert!(!list.is_empty(), "there is nothing to pick: the list is empty");
    list[(roll() * list.len() as f64) as usize]
}
