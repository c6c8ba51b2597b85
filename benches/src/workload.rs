//! What is timed.

use ecs_motion::World;

/// A world, and what happens to it in a tick.
#[expect(missing_debug_implementations, reason = "it holds a closure")]
pub struct Workload {
    /// The entities.
    pub world: World,
    tick: Box<dyn FnMut(&mut World)>,
    warm_up: usize,
}

impl Workload {
    /// One whose cost is steady from its first tick.
    pub fn new(world: World, tick: impl FnMut(&mut World) + 'static) -> Self {
        Self {
            world,
            tick: Box::new(tick),
            warm_up: 0,
        }
    }

    /// One that keeps its data outside hecs.
    pub fn without_world(mut tick: impl FnMut() + 'static) -> Self {
        Self::new(World::new(), move |_| tick())
    }

    /// Its cost is steady only after so many ticks.
    #[must_use]
    pub fn with_warm_up(self, warm_up: usize) -> Self {
        Self { warm_up, ..self }
    }

    /// Runs it until its cost is steady.
    #[must_use]
    pub fn warmed_up(mut self) -> Self {
        self.run(self.warm_up);
        self
    }

    /// Runs so many ticks.
    pub fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| (self.tick)(&mut self.world));
    }
}
