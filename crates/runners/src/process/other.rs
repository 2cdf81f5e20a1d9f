//! Without Unix's signals. The console sends Ctrl-C to the runner itself.

use std::process::{Child, ExitStatus};

pub fn last() -> Option<i32> {
    None
}

pub fn take_new() -> Option<i32> {
    None
}

pub fn cause(_: ExitStatus) -> Option<i32> {
    None
}

pub fn pass_on(_: i32, _: &mut Child) {}

pub fn end_orphans() {}
