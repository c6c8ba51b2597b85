//! What follows the moves: separation, walls, hits and the index.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_time::Time;
use ecs_crowd::{self as crowd, Barriers, Break, CrowdError, Grid, Hits, Separation};
use ecs_motion::{self as motion, EventKind};

use super::line::{self, Columns, Line, Table, gather, scatter};
use super::{BodyEntity, BodyIndex, HitMessage, Map};
use crate::MotionMessage;
use crate::components::{Follow, Patrol, Shuttle};
use crate::step::Engine;

/// A shot that has made more hits forgets the dead at each further one.
const FEW_HITS: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    line: Line,
    breaks: Vec<(Entity, Break)>,
    movers: Vec<motion::Move2D>,
    separates: Vec<crowd::Separate>,
    navigates: Vec<crowd::Navigate>,
    shots: Vec<crowd::Shot>,
    separation: Separation,
    barriers: Barriers,
    crashes: Vec<(Entity, f32)>,
    hits: Hits<BodyEntity>,
    impacts: Vec<crowd::Impact<BodyEntity>>,
}

type OnRails<'a> = AnyOf<(&'a mut Follow, &'a mut Patrol, &'a mut Shuttle)>;

pub(super) fn step(
    (mut engine, mut bodies, mut out): (
        ResMut<Engine>,
        ResMut<BodyIndex>,
        MessageWriter<HitMessage>,
    ),
    (time, map): (Res<Time>, Option<Res<Map>>),
    mut own: Local<Scratch>,
    mut query: Query<Columns>,
    mut on_rails: Query<OnRails>,
) -> Result {
    let (dt, grid) = (time.delta_secs(), map.as_deref().map(|map| &map.0));
    own.breaks.clear();
    own.breaks.extend(
        engine
            .jumps
            .iter()
            .map(|&(entity, jump)| (entity, Break::of(0, jump))),
    );
    let mut tables = line::tables(&mut query)?;
    own.separate(&mut tables, grid, dt)?;
    own.crashes.clear();
    if grid.is_some() {
        own.stop_at_walls(&mut tables, grid, dt)?;
    }
    own.hit(&mut tables, grid, &engine.messages, dt)?;
    let line = &mut own.line;
    line.fill(
        &mut tables,
        |table| (!table.colliders.is_empty()).then_some(false),
        &[],
    );
    bodies
        .0
        .build(&line.ids, &line.positions, &line.colliders)?;

    for impact in &own.impacts {
        let (shot, target) = (impact.shot.0, impact.target.0);
        out.write(HitMessage {
            shot,
            target,
            time: impact.time,
            point: impact.point,
            is_last: impact.is_last,
        });
        let (_, (mover, _, own), _) = query.get_mut(shot)?;
        if impact.is_last {
            mover
                .into_iter()
                .for_each(|mut mover| mover.set_paused(true));
            on_rails.get_mut(shot).into_iter().for_each(pause);
            engine
                .messages
                .push(MotionMessage::new(shot, impact.time, EventKind::Spent));
        } else if let Some(mut kept) = own
            .filter(|own| own.hits() > FEW_HITS)
            .map(|own| own.0.clone())
        {
            kept.forget(|body: BodyEntity| !query.contains(body.0));
            (query.get_mut(shot)?.1.2.into_iter()).for_each(|mut own| own.0.clone_from(&kept));
        }
    }
    for &(entity, time) in &own.crashes {
        // A shot may have been spent before it got to the wall.
        let shot = query.get_mut(entity)?.1.2;
        if shot.as_ref().is_none_or(|shot| !shot.is_spent()) {
            shot.into_iter().for_each(|mut shot| shot.spend());
            engine
                .messages
                .push(MotionMessage::new(entity, time, EventKind::Finished));
        }
    }
    Ok(())
}

fn pause((follow, patrol, shuttle): QueryItem<OnRails>) {
    follow.into_iter().for_each(|mut own| own.set_paused(true));
    patrol.into_iter().for_each(|mut own| own.set_paused(true));
    shuttle.into_iter().for_each(|mut own| own.set_paused(true));
}

impl Scratch {
    fn separate(
        &mut self,
        tables: &mut [Table<'_>],
        grid: Option<&Grid>,
        dt: f32,
    ) -> Result<(), CrowdError> {
        let rank =
            |table: &Table<'_>| (!table.separates.is_empty()).then_some(table.movers.is_empty());
        let tables = self.line.fill(tables, rank, &self.breaks);
        gather(&mut self.movers, tables, |table| table.movers);
        gather(&mut self.separates, tables, |table| table.separates);
        (self.separation).step(
            self.line.moves(grid),
            &mut self.separates,
            &mut self.movers,
            dt,
        )?;
        scatter(&self.separates, tables, |table| table.separates);
        self.put_back(tables);
        Ok(())
    }

    fn stop_at_walls(
        &mut self,
        tables: &mut [Table<'_>],
        grid: Option<&Grid>,
        dt: f32,
    ) -> Result<(), CrowdError> {
        let rank =
            |table: &Table<'_>| (!table.movers.is_empty()).then_some(table.navigates.is_empty());
        let tables = self.line.fill(tables, rank, &self.breaks);
        gather(&mut self.movers, tables, |table| table.movers);
        gather(&mut self.navigates, tables, |table| table.navigates);
        let crashes =
            (self.barriers).step(self.line.moves(grid), &mut self.movers, &self.navigates, dt)?;
        let ids = &self.line.ids;
        self.crashes
            .extend(crashes.iter().map(|crash| (ids[crash.row].0, crash.time)));
        self.breaks
            .retain(|&(entity, _)| !self.line.has_break(entity));
        self.breaks.extend(
            self.barriers
                .breaks()
                .iter()
                .map(|&gap| (ids[gap.row()].0, gap)),
        );
        self.put_back(tables);
        Ok(())
    }

    fn put_back(&self, tables: &mut [Table<'_>]) {
        scatter(&self.line.positions, tables, |table| table.positions);
        scatter(&self.movers, tables, |table| table.movers);
    }

    fn hit(
        &mut self,
        tables: &mut [Table<'_>],
        grid: Option<&Grid>,
        messages: &[MotionMessage],
        dt: f32,
    ) -> Result<(), CrowdError> {
        self.impacts.clear();
        if tables.iter().all(|table| table.shots.is_empty()) {
            return Ok(());
        }
        // A lifetime that is over ended in an earlier step, unless a message says when in this one.
        let ends = messages
            .iter()
            .filter(|message| message.kind == EventKind::Expired);
        let ends = EntityHashMap::from_iter(ends.map(|end| (end.entity, end.time)));
        for table in tables.iter().filter(|table| !table.shots.is_empty()) {
            let over = (table.entities.iter().zip(table.lifetimes))
                .filter(|(_, lifetime)| lifetime.is_expired());
            self.breaks.extend(over.map(|(&entity, _)| {
                (
                    entity,
                    Break::expiry(0, *ends.get(&entity).unwrap_or(&-1.0)),
                )
            }));
        }
        let rank =
            |table: &Table<'_>| (!table.colliders.is_empty()).then_some(table.shots.is_empty());
        let tables = self.line.fill(tables, rank, &self.breaks);
        gather(&mut self.shots, tables, |table| table.shots);
        self.impacts.extend(
            self.hits
                .sweep(self.line.moves(grid), &mut self.shots, dt)?,
        );
        scatter(&self.shots, tables, |table| table.shots);
        scatter(&self.line.positions, tables, |table| table.positions);
        Ok(())
    }
}
