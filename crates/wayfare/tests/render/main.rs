//! `wayfare render`, through the binary.
#![cfg(not(target_family = "wasm"))]

mod animation;
mod failures;
mod player;
mod rig;
mod still;
