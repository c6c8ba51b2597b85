//! Followers in many small archetypes move as those in a large one.

use ecs_motion::hecs::EntityBuilder;
use ecs_motion::*;
use test_support::Dice;

use crate::rig::Rig;
use crate::slices::{any_follower, any_paths};

struct Marker<const BIT: usize>;

#[test]
fn small_archetypes_give_the_bits_and_events_of_one() {
    // On the short pieces, the step gives the query up for the kernels, and later tries it again.
    for longest in [3.0, 300.0] {
        let [mut whole, mut split] = [0, 7].map(|markers| {
            let (mut dice, mut rig) = (Dice::new(4), Rig::default());
            let ids = any_paths(&mut dice, &mut rig.paths, longest);
            for index in 0..200 {
                let mut builder = EntityBuilder::new();
                builder.add_bundle((
                    Position::default(),
                    any_follower(&mut dice, &rig.paths, &ids),
                ));
                (index & markers & 1 != 0).then(|| builder.add(Marker::<0>));
                (index & markers & 2 != 0).then(|| builder.add(Marker::<1>));
                (index & markers & 4 != 0).then(|| builder.add(Marker::<2>));
                rig.world.spawn(builder.build());
            }
            (rig, ids)
        });
        let mut told = 0;
        for tick in 0..600 {
            let [whole, split] = [&mut whole, &mut split].map(|(rig, ids)| {
                if tick == 200 {
                    rig.paths.remove(ids[0]);
                }
                rig.step(1.0 / 32.0);
                let rows = rig.world.query_mut::<(Entity, &Position, &Follow)>();
                let mut rows: Vec<_> = rows
                    .into_iter()
                    .map(|(e, &at, &follow)| (e, at, follow))
                    .collect();
                rows.sort_by_key(|row| row.0);
                (rows, rig.motion.events().collect::<Vec<_>>())
            });
            assert_eq!(whole, split, "tick {tick}");
            told += whole.1.len();
        }
        assert!(told > 200);
    }
}
