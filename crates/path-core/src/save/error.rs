//! Why a save is refused.

use std::cell::Cell;
use std::fmt::Display;

/// Why a save cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It does not start as a save does.
    #[error("this is not a Wayfare save")]
    NotASave,
    /// A later release wrote it.
    #[error(
        "the save is of version {version}, from a later release; this one reads up to {latest}"
    )]
    #[non_exhaustive]
    Later {
        /// The version of its format.
        version: u32,
        /// The latest that this release knows.
        latest: u32,
    },
    /// Its format cannot read it, as when it is cut short.
    #[error("the save is cut short or damaged: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// What the format says.
        cause: String,
    },
    /// It has something under a name that the game neither knows nor drops.
    #[error("the save has the {what} {name:?}, which the game does not")]
    #[non_exhaustive]
    Unknown {
        /// What sort of thing that is, such as a component or a spawner.
        what: &'static str,
        /// Its name.
        name: String,
    },
    /// It holds what no game could have saved.
    #[error("the save is damaged: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong, and where.
        cause: String,
    },
}

impl LoadError {
    /// An [`Invalid`](Self::Invalid) with this cause.
    #[cold]
    pub fn invalid(cause: impl Display) -> Self {
        let cause: String = cause.to_string();
        Self::Invalid { cause }
    }

    /// No part of the API.
    #[doc(hidden)]
    pub fn unknown(what: &'static str, name: &str) -> Self {
        let name: String = name.chars().take(100).collect();
        Self::Unknown { what, name }
    }

    /// No part of the API.
    #[doc(hidden)]
    pub fn unreadable(cause: impl Display) -> Self {
        let cause: String = cause.to_string();
        Self::Unreadable { cause }
    }

    /// No part of the API.
    #[doc(hidden)]
    pub fn later(version: u32, latest: u32) -> Self {
        Self::Later { version, latest }
    }

    /// No part of the API. It says in what the fault lies.
    #[doc(hidden)]
    pub fn within(self, name: &str) -> Self {
        match self {
            Self::Invalid { cause } => Self::invalid(format_args!("{name}: {cause}")),
            other => other,
        }
    }
}

thread_local! {
    /// postcard's errors, among others, drop a message. So the cause goes round them.
    static REFUSAL: Cell<Option<LoadError>> = const { Cell::new(None) };
}

/// A format's error for a cause, which [`take_refusal`] gives back.
#[cold]
pub fn refuse<E: serde::de::Error>(cause: LoadError) -> E {
    let error = E::custom(&cause);
    REFUSAL.set(Some(cause));
    error
}

/// The cause of this thread's last refusal, once.
pub fn take_refusal() -> Option<LoadError> {
    REFUSAL.take()
}

/// Refuses with `fault` unless something holds.
#[inline]
pub fn ensure(holds: bool, fault: impl Display) -> Result<(), LoadError> {
    holds.then_some(()).ok_or_else(|| LoadError::invalid(fault))
}
