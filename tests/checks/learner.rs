//! Checks on the parts of the reader's learner. None depends on the order in
//! which random numbers are drawn.

use super::castle::{exact_q, true_r, true_t};
use super::{Checked, advise, expect};
use crate::given::{Matrix, PRINCESS, STATES, legal_moves};

const ZEROS: Matrix = [[0.0; 17]; 17];

/// A table whose row 6 holds these values for the moves to 2, 5 and 7.
fn row_six(values: [f64; 3]) -> (Matrix, String) {
    let mut q = ZEROS;
    [q[6][2], q[6][5], q[6][7]] = values;
    (q, format!("cell 6, whose legal moves to 2, 5 and 7 are worth {values:?}"))
}

pub fn best_moves(answer: fn(Matrix, Matrix, usize) -> Vec<usize>) -> Checked {
    let cases = [
        ([1.7, 4.2, -1.3], vec![5]),
        ([-3.0, -2.0, -1.0], vec![7]),
        ([2.0, 1.0, 2.0], vec![2, 7]),
        ([0.0; 3], vec![2, 5, 7]),
    ];
    for (values, expected) in cases {
        let (q, input) = row_six(values);
        let mut got = answer(q, true_t(), 6);
        got.sort_unstable();
        let mistake = if got.iter().any(|to| ![2, 5, 7].contains(to)) {
            "your max includes an illegal move"
        } else if got.is_empty() {
            "your highest value starts at 0, so no negative value can beat it"
        } else if got.len() < expected.len() {
            "you keep only one of the tied moves"
        } else {
            "you keep a move that a better one has beaten"
        };
        if got != expected {
            return advise(&input, expected, got, Some(mistake));
        }
    }
    Ok(())
}

pub fn epsilon_greedy(
    answer: fn(Matrix, Matrix, usize, f64) -> usize,
) -> Checked {
    const DRAWS: usize = 20_000;
    let t = true_t();
    let cases = [
        ([1.7, 4.2, -1.3], 0.3, [0.1, 0.8, 0.1]),
        ([-3.0, -2.0, -1.0], 0.0, [0.0, 0.0, 1.0]),
        ([2.0, 1.0, 2.0], 0.0, [0.5, 0.0, 0.5]),
        ([1.7, 4.2, -1.3], 0.9, [0.3, 0.4, 0.3]),
    ];
    for (values, epsilon, expected) in cases {
        let (q, row) = row_six(values);
        let input = format!("{row}, with epsilon = {epsilon}");
        let choices: Vec<usize> =
            (0..DRAWS).map(|_| answer(q, t, 6, epsilon)).collect();
        if let Some(illegal) = choices.iter().find(|to| ![2, 5, 7].contains(to))
        {
            return advise(
                &input,
                [2, 5, 7],
                illegal,
                Some("you can choose an illegal move"),
            );
        }
        let share = |to| {
            choices.iter().filter(|&&choice| choice == to).count() as f64
                / DRAWS as f64
        };
        let got = [2, 5, 7].map(share);
        let is_near = |shares: [f64; 3]| {
            (0..3).all(|i| (shares[i] - got[i]).abs() < 0.02)
        };
        let mistakes = [
            (
                [0.233, 0.533, 0.233],
                "the test is reversed: explore when the roll is below epsilon",
            ),
            (
                [0.15, 0.7, 0.15],
                "exploring leaves out the best move, but it should pick among them all",
            ),
            ([0.0, 1.0, 0.0], "you never explore"),
            ([1.0, 0.0, 0.0], "the first move wins every tie"),
            ([0.0, 0.0, 1.0], "the last move wins every tie"),
        ];
        if !is_near(expected) {
            let mistake = mistakes
                .iter()
                .find(|known| is_near(known.0))
                .map(|known| known.1);
            return advise(
                &format!("{input}; the shares of {DRAWS} choices"),
                expected,
                got,
                mistake,
            );
        }
    }
    Ok(())
}

/// A table with rubbish in the princess's row, which must not be read.
fn haunted() -> Matrix {
    let mut q = ZEROS;
    q[PRINCESS] = [8.0; 17];
    q
}

const AT_THE_END: &str = "reward = 10, gamma = 0.5, and next is the princess, whose row of q holds 8s";
const ENDED: &str =
    "you add a future after the princess, where the episode is over";

pub fn td_target(
    answer: fn(Matrix, Matrix, f64, usize, f64) -> f64,
) -> Checked {
    for (values, best, gamma) in
        [([1.0, 4.0, -2.0], 4.0, 0.8), ([-5.0, -3.0, -6.0], -3.0, 0.5)]
    {
        let (q, row) = row_six(values);
        let input = format!("reward = -1, gamma = {gamma}, and next is {row}");
        let unmasked = "your max includes an illegal move, or starts from 0";
        expect(
            &input,
            -1.0 + gamma * best,
            answer(q, true_t(), -1.0, 6, gamma),
            &[
                (-1.0 + best, "you have left out gamma"),
                (gamma * (-1.0 + best), "you discount the reward too"),
                (gamma * best, "you have left out the reward"),
                (
                    -1.0 + gamma * 5.0,
                    "you use the best move's cell number, and not its value",
                ),
                (
                    -1.0,
                    if best < 0.0 {
                        unmasked
                    } else {
                        "you have left out the future"
                    },
                ),
            ],
        )?;
    }
    let mut t = true_t();
    t[PRINCESS][12] = 1.0;
    let got = answer(haunted(), t, 10.0, PRINCESS, 0.5);
    expect(AT_THE_END, 10.0, got, &[(14.0, ENDED)])
}

pub fn sarsa_target(
    answer: fn(Matrix, f64, usize, usize, f64) -> f64,
) -> Checked {
    let (q, row) = row_six([1.0, 4.0, -2.0]);
    for (then, gamma) in [(7, 0.8), (2, 0.5)] {
        let input = format!(
            "reward = -1, gamma = {gamma}, then = {then}, and next is {row}"
        );
        expect(
            &input,
            -1.0 + gamma * q[6][then],
            answer(q, -1.0, 6, then, gamma),
            &[
                (
                    -1.0 + gamma * 4.0,
                    "you use the best move, which is Q-learning's target",
                ),
                (-1.0 + q[6][then], "you have left out gamma"),
            ],
        )?;
    }
    let got = answer(haunted(), 10.0, PRINCESS, 12, 0.5);
    expect(AT_THE_END, 10.0, got, &[(14.0, ENDED)])
}

fn compare_tables(
    input: &str,
    expected: Matrix,
    got: Matrix,
    mistake: impl Fn(usize) -> &'static str,
) -> Checked {
    for (from, to) in
        (1..=16).flat_map(|from| (1..=16).map(move |to| (from, to)))
    {
        let (input, got) = (format!("{input}; q[{from}][{to}]"), got[from][to]);
        expect(&input, expected[from][to], got, &[(got, mistake(from))])?;
    }
    Ok(())
}

type PlayEpisode = fn(Matrix, Matrix, Matrix, usize, f64, f64, f64) -> Matrix;

pub fn play_episode(answer: PlayEpisode) -> Checked {
    let (t, r) = (true_t(), true_r());
    let (mut q, mut expected) = (ZEROS, ZEROS);
    (q[9][13], q[13][15]) = (1.0, 2.0);
    (expected[9][13], expected[13][15], expected[15][16]) = (0.8, 3.5, 5.0);
    let input = "a start in cell 9, with alpha = 0.5, epsilon = 0, gamma = 0.8, q[9][13] = 1 and q[13][15] = 2";
    let got = answer(q, t, r, 9, 0.5, 0.0, 0.8);
    compare_tables(input, expected, got, |from| match from {
        _ if got == q => "the new values are never written into q",
        13 if got[13][15] == 2.0 => "the episode stops after one move",
        15 if got[15][16] == 0.0 => {
            "you leave the loop before updating the last move"
        }
        _ => "the update gets a wrong reward, cell or setting",
    })?;
    let explored =
        (0..500).fold(ZEROS, |q, _| answer(q, t, r, 1, 1.0, 1.0, 0.9));
    let input =
        "500 episodes from cell 1, with alpha = 1, epsilon = 1 and gamma = 0.9";
    compare_tables(
        input,
        exact_q(0.9),
        explored,
        |_| "you do not pass on the epsilon or the gamma that you are given",
    )
}

pub fn safe_route(answer: fn(Matrix, Matrix, usize) -> Vec<usize>) -> Checked {
    let t = true_t();
    // Cell 8 ties three ways, and both 4 and 7 lead straight back to it.
    let mut forked = ZEROS;
    (forked[4][8], forked[7][8], forked[12][16]) = (1.0, 1.0, 1.0);
    // Cell 5 ties too, but here it is the higher cells that lead back.
    let mut mirrored = exact_q(0.8);
    mirrored[5] = ZEROS[5];
    (mirrored[9][5], mirrored[1][2], mirrored[2][3]) = (20.0, 20.0, 20.0);
    let cases = [
        (
            "the exact table for gamma = 0.8",
            exact_q(0.8),
            1,
            vec![1, 5, 9, 13, 15, 16],
        ),
        (
            "the exact table for gamma = 0.5",
            exact_q(0.5),
            1,
            vec![1, 5, 9, 13, 15, 16],
        ),
        ("any table", ZEROS, PRINCESS, vec![PRINCESS]),
        (
            "a table in which 8 ties between 4, 7 and 12",
            forked,
            8,
            vec![8, 12, 16],
        ),
        (
            "a table in which 5 ties between 1, 6 and 9",
            mirrored,
            5,
            vec![5, 1, 2, 3, 4, 8, 12, 16],
        ),
        (
            "the exact table for gamma = 0.3, which loops",
            exact_q(0.3),
            1,
            vec![],
        ),
    ];
    for (table, q, start, expected) in cases {
        let got = answer(q, t, start);
        let is_legal = got
            .windows(2)
            .all(|pair| legal_moves(t, pair[0]).contains(&pair[1]));
        let mistake = if got.iter().filter(|&&cell| cell == start).count() > 1 {
            "the start is not marked as visited"
        } else if !is_legal {
            "the route has an illegal move, or keeps a cell that you backed out of"
        } else if expected.is_empty() {
            "you return a route where there is none"
        } else if got.last() != Some(&PRINCESS) {
            "you give up at a loop, and do not back up to try a tied move"
        } else {
            "the route leaves out its start, or takes a move that is not best"
        };
        if got != expected {
            return advise(
                &format!("{table}, from cell {start}"),
                expected,
                got,
                Some(mistake),
            );
        }
    }
    Ok(())
}

pub fn capstone(answer: fn(f64, usize) -> (Matrix, Vec<usize>)) -> Checked {
    compare_tables(
        "0 episodes",
        ZEROS,
        answer(0.8, 0).0,
        |_| "the table does not start at zero, or you ignore the number of episodes",
    )?;
    for gamma in [0.8, 0.9] {
        let input = format!("gamma = {gamma}, and 10,000 episodes");
        let (q, route) = answer(gamma, 10_000);
        let is_blank = STATES.iter().all(|&state| q[state] == ZEROS[state]);
        compare_tables(&input, exact_q(gamma), q, |_| match is_blank {
            true => "you do not keep the table that play_episode returns",
            false => {
                "the table is reset between episodes, or alpha, epsilon and gamma are out of order"
            }
        })?;
        if route != [1, 5, 9, 13, 15, 16] {
            return advise(&input, [1, 5, 9, 13, 15, 16], route, None);
        }
    }
    Ok(())
}
