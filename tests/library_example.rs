use qbook::{Setup, route, solve, sweep, train};

fn main() -> qbook::Result<()> {
    let Setup { world, settings } = Setup::built_in("prince")?;

    let q = train(&world, settings)?;
    assert_eq!(route(&world, &q, 1)?.states, [1, 5, 9, 13, 15, 16]);

    let exact = solve(&world, settings.gamma)?;
    assert!(q.largest_gap(&exact) < 1e-9);

    let tally = sweep(&world, settings, 100)?;
    println!("{} of the seeds are optimal", tally.optimal);
    Ok(())
}
