//! Progress, on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::Write;
use std::time::Duration;

/// Writes a line, unless nobody is listening any more.
pub fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!(
        "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"
    );
    styled(ProgressBar::new(length), &template)
}

/// Shows a spinner on a terminal during work of unknown length.
pub fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    let spinner = styled(
        ProgressBar::new_spinner(),
        &format!("{{spinner}} {activity}, {{elapsed}}"),
    );
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    work()
}
