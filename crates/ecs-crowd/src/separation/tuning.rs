//! The numbers by which bodies keep apart. `cargo run --release -p benches --bin crowds` shows what a
//! change does to overlaps, rest and flow.
//!
//! Lengths are given as shares of a diameter: for a pair, of the smaller one.

/// So much overlap is left alone.
pub(super) const SLOP: f32 = 0.015;
/// How much further a body steps into one that is idle or far lighter, and so shoves it.
pub(super) const SHOVE: f32 = 0.05;
/// The same for two that go opposite ways. Without it, packed crowds lock.
pub(super) const SQUEEZE: f32 = 0.26;
/// How sharply those two turn aside, each to its right, as the tangent of the angle.
pub(super) const SIDESTEP: f32 = 1.1;

/// Two go opposite ways from this cosine on, between the one's way and the other's reverse.
pub(super) const OPPOSITE: f32 = 0.42;
/// One that slides along a body that is not pushed forces its way so far into those that come at
/// it. That breaks the arch that would close a narrow door.
pub(super) const FORCE: f32 = 0.15;
/// And only so far into one that is ahead of it, or two could wedge each other. Lots decide a tie.
pub(super) const LESSER_FORCE: f32 = 0.1;
/// It does not slide if it faces that body more squarely than this cosine.
pub(super) const SQUARELY: f32 = 0.9;

/// Within so many radii of a wall's corner, the far lighter of two that vie for a way, or else the one
/// behind, takes the other to be `YIELD` larger, and so backs off. Otherwise an arch would close most doors of one cell.
pub(super) const NEAR_A_POST: f32 = 3.0;
pub(super) const YIELD: f32 = 0.17;
/// Two vie unless one goes away from the other more squarely than this cosine.
pub(super) const VYING: f32 = 0.6;

/// An eager body presses on with this share of its pace, but at most `MOST_PRESS` in a step and
/// up to an overlap of `PRESSED`. That lets a crowd flow round its goal, where it would pile up
/// like sand. Eagerness fades, or the crowd would never rest.
pub(super) const PRESS: f32 = 0.35;
pub(super) const MOST_PRESS: f32 = 0.03;
pub(super) const PRESSED: f32 = 0.12;
/// It is spent after so many seconds of being held up, and regained over four diameters of way.
pub(super) const PATIENCE: f32 = 7.0;
pub(super) const REGAINED: f32 = 0.25;
/// A body that is slower than so many diameters a second has up to four times as long.
pub(super) const BRISK: f32 = 3.0;
/// Once eagerness is spent, each turn back makes a body so much wearier, up to 1, until it gets on again.
/// The moves that a weary body drops are up to `WEARY_STILL` larger, which ends a jitter.
pub(super) const WEARIED: f32 = 0.001;
pub(super) const WEARY_STILL: f32 = 0.02;

/// The one behind takes this much more of a push, so that a pile opens from its rim. While it is
/// eager, it takes as much less.
pub(super) const SHIFT: f32 = 0.33;
/// The part of an overlap that a step mends. More jitters.
pub(super) const GAIN: f32 = 0.8;
/// A push is scaled down where the shares of its overlaps sum past this.
pub(super) const MOST_SHARES: f32 = 3.8;
/// A push moves a body by less than its radius.
pub(super) const MOST_PUSH: f32 = 0.45;

/// A move under this share of a body's pace is dropped, which lets a crowd rest.
pub(super) const STILL: f32 = 0.125;
pub(super) const LEAST_STILL: f32 = 0.001;
pub(super) const MOST_STILL: f32 = 0.006;
/// From this overlap on, nobody presses and only the least of moves are dropped.
pub(super) const DEEP: f32 = 0.085;
