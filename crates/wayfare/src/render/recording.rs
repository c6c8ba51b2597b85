//! A run's frames, thinned as they come in so that they stay within a budget.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;

use super::capture::{Frame, Group, Watcher};
use super::scenery::Scenery;
use super::sparks::Sparks;
use crate::output::{self};
use crate::simulation::Simulation;

/// The most samples in a recording. They take 120 MB.
const MOST_SAMPLES: usize = 5_000_000;

/// What an output wants recorded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// The ticks between frames, before any thinning.
    pub(super) stride: u64,
    pub(super) most_frames: usize,
    /// With no more frames than this, entities are thinned instead.
    pub(super) few_frames: usize,
    /// The most entities in one frame.
    pub(super) crowd: usize,
    /// Whether only the latest frames with anyone in them are wanted.
    pub(super) only_the_end: bool,
}

#[derive(Debug)]
pub(super) struct Recording {
    pub(super) title: String,
    pub(super) tick_rate: f64,
    /// Whether +y is drawn upward.
    pub(super) y_up: bool,
    pub(super) scenery: Scenery,
    pub(super) groups: Vec<Group>,
    /// At least one. The last is off the stride if the run's last tick is.
    pub(super) frames: VecDeque<Frame>,
    pub(super) sparks: Sparks,
    /// The ticks between frames.
    pub(super) stride: u64,
    /// How often half of the entities have been dropped.
    halvings: u32,
    samples: usize,
    budget: Budget,
}

impl Recording {
    /// Runs a simulation to its end.
    pub(super) fn of(simulation: &mut Simulation, budget: Budget, y_up: bool) -> Result<Self> {
        let mut recording: Self = Self {
            title: title(simulation),
            tick_rate: simulation.tick_rate,
            y_up,
            scenery: Scenery::of(simulation),
            groups: Vec::new(),
            frames: VecDeque::new(),
            sparks: Sparks::default(),
            stride: budget.stride,
            halvings: 0,
            samples: 0,
            budget,
        };
        let mut watcher = Watcher::new(simulation);
        let bar = output::progress_bar(simulation.ticks);
        loop {
            recording.sparks.note(simulation);
            recording.scenery.note(simulation);
            if recording.wants(simulation.tick, simulation.ticks) {
                recording.scenery.add_brought(simulation);
                recording.push(watcher.frame(simulation, recording.halvings));
            }
            if simulation.tick == simulation.ticks {
                recording.groups = watcher.into_groups(simulation);
                return Ok(recording);
            }
            simulation.step()?;
            watcher.note_jumps(simulation);
            bar.inc(1);
        }
    }

    fn wants(&self, tick: u64, last: u64) -> bool {
        tick.is_multiple_of(self.stride) || tick == last
    }

    fn push(&mut self, frame: Frame) {
        let crowd = frame.samples.len();
        if self.budget.only_the_end && crowd == 0 && !self.frames.is_empty() {
            return;
        }
        if self.budget.only_the_end {
            self.sparks.forget(frame.tick, self.spark_life());
        }
        self.samples += crowd;
        self.frames.push_back(frame);
        while self.last().samples.len() > self.budget.crowd {
            self.halve_entities();
        }
        while self.samples > MOST_SAMPLES || self.frames.len() > self.budget.most_frames {
            self.thin();
        }
    }

    /// Drops some frames or, once they are few, half of the entities.
    pub(super) fn thin(&mut self) {
        if self.frames.len() <= self.budget.few_frames {
            self.halve_entities();
        } else if self.budget.only_the_end {
            let oldest = self.frames.pop_front();
            self.samples -= oldest.map_or(0, |frame| frame.samples.len());
        } else {
            self.halve_frames();
        }
    }

    /// Keeps the latest frame, in case it is the run's last. A later halving drops it if not.
    fn halve_frames(&mut self) {
        self.stride *= 2;
        let (stride, latest) = (self.stride, self.last().tick);
        (self.frames).retain(|at| at.tick.is_multiple_of(stride) || at.tick == latest);
        self.count_samples();
    }

    fn halve_entities(&mut self) {
        self.halvings += 1;
        for frame in &mut self.frames {
            (frame.samples).retain(|sample| sample.id.survives(self.halvings));
            frame.samples.shrink_to_fit();
        }
        self.count_samples();
    }

    fn count_samples(&mut self) {
        self.samples = self.frames.iter().map(|at| at.samples.len()).sum();
    }

    pub(super) fn last(&self) -> &Frame {
        self.frames.back().expect("tick 0 is always recorded")
    }

    /// The most samples in one frame.
    pub(super) fn peak(&self) -> usize {
        let each = self.frames.iter().map(|frame| frame.samples.len());
        each.max().unwrap_or(0)
    }

    /// For how many ticks a hit shows.
    pub(super) fn spark_life(&self) -> u64 {
        Sparks::life(self.tick_rate, self.stride)
    }

    /// Says how many entities and hits are left, if some were dropped.
    pub(super) fn share_kept(&self) -> Option<String> {
        let one_in = 1_u128 << self.halvings;
        let entities = (one_in > 1).then(|| format!("about 1 in {one_in} entities"));
        (entities.into_iter().chain(self.sparks.share())).reduce(|a, b| format!("{a} and {b}"))
    }
}

/// Pictures get passed around, so one that is named for its file leaves out the folders.
fn title(simulation: &Simulation) -> String {
    match Path::new(&simulation.file).file_name() {
        Some(name) if simulation.title == simulation.file => name.to_string_lossy().into_owned(),
        _ => simulation.title.clone(),
    }
}
