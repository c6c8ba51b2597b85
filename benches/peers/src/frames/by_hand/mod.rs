//! The same games as a careful engineer would write them on hecs and broccoli, which is the fastest of the
//! trees at finding pairs. They take nothing from Wayfare but its re-exports of hecs and glam.

mod crowd;
mod defense;
mod field;
mod horde;

pub(super) use defense::Defense;
pub(super) use horde::Horde;
