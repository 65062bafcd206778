//! Progress and notices on standard error.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;

use crosslsa::Observer;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// `text` without the control characters by which a file's content could drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_control = |c: char| c.is_control() && c != '\n';
    if text.contains(unsafe_control) { text.replace(unsafe_control, " ").into() } else { text.into() }
}

/// The library names an option for any front end. Here each is a flag.
const FLAGS: [(&str, &str); 8] = [
    ("the option `corpus`", "--corpus"),
    ("the option `keep_unreviewed`", "--keep-unreviewed"),
    ("the option `langs`", "--langs"),
    ("the option `plugins`", "--plugin"),
    ("the option `pretokenized`", "--pretokenized"),
    ("the option `reader`", "--reader"),
    ("the option `replace`", "--replace"),
    ("the option `source` with", "--from"),
];

/// Writes a line to standard error. If even that fails, there is nobody left to tell.
pub fn say(message: impl Display) {
    let message =
        FLAGS.iter().fold(message.to_string(), |message, (option, flag)| message.replace(option, flag));
    let _ = writeln!(io::stderr(), "{}", printable(&message));
}

/// One bar for the current stage. It draws only on a terminal.
#[derive(Default)]
pub struct Terminal {
    bar: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    /// Removes the bar, before anything else is printed.
    pub fn clear(&self) {
        self.with_bar(|bar| *bar = None);
    }

    fn with_bar(&self, change: impl FnOnce(&mut Option<ProgressBar>)) {
        change(&mut self.bar.lock().unwrap_or_else(|poisoned| poisoned.into_inner()));
    }
}

impl Observer for Terminal {
    fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        self.with_bar(|bar| {
            bar.take_if(|bar| bar.message() != stage || bar.length() != total);
            bar.get_or_insert_with(|| new_bar(stage, total)).set_position(done);
        });
    }

    fn notice(&self, message: &str) {
        self.clear();
        say(format_args!("note: {message}"));
    }
}

fn new_bar(stage: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {bar:30} {human_pos}/{human_len} {elapsed}"),
        None => (ProgressBar::no_length(), "{msg} {spinner} {human_pos} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_message(stage.to_owned()).with_finish(ProgressFinish::AndClear)
}
