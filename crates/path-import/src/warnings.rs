//! A list of warnings that stays short enough to read.

use crate::{ErrorKind, ImportError};

const MOST: usize = 100;

#[derive(Default)]
pub(crate) struct Warnings {
    listed: Vec<String>,
    unlisted: usize,
}

impl Warnings {
    pub(crate) fn add(&mut self, warning: String) {
        if self.listed.contains(&warning) {
            return;
        }
        if self.listed.len() < MOST {
            self.listed.push(warning);
        } else {
            self.unlisted += 1;
        }
    }

    pub(crate) fn into_list(mut self) -> Vec<String> {
        if self.unlisted > 0 {
            self.listed
                .push(format!("and {} more warnings", self.unlisted));
        }
        self.listed
    }

    /// The error for finding no path. The first warning often tells why.
    pub(crate) fn no_paths(&self, wanted: &str, passed_over: &[String]) -> ImportError {
        let notes = self.listed.first().into_iter().chain(passed_over);
        let detail = notes.fold(format!("expected {wanted}"), |all, note| {
            format!("{all} ({note})")
        });
        ImportError::new(ErrorKind::NoPaths { detail })
    }
}
