//! A save's file: its version, a checksum, what was run, and the state.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ecs_motion::{LoadError, Save, SaveState, Schema, World};
use flate2::Crc;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::Origin;

const MAGIC: &[u8] = b"\x89wayfare";
/// That of the file around the state, which has its own.
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    /// The magic, and then the version, the checksum, the origin and the state in postcard.
    Binary,
    Json,
}

#[derive(Serialize, Deserialize)]
struct Version {
    wayfare_save: u32,
}

#[derive(Serialize, Deserialize)]
struct Json<'a> {
    wayfare_save: u32,
    checksum: u32,
    #[serde(borrow)]
    origin: &'a RawValue,
    #[serde(borrow)]
    state: &'a RawValue,
}

/// What `Schema::save` gave, in a format.
#[derive(Clone, Copy)]
pub(crate) struct Encoded<'a>(pub(crate) Format, pub(crate) &'a [u8]);

/// A file whose checksum holds.
pub(crate) struct Opened<'a> {
    pub(crate) origin: Origin,
    pub(crate) state: Encoded<'a>,
}

fn checksum<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u32 {
    let mut crc = Crc::new();
    parts.into_iter().for_each(|part| crc.update(part));
    crc.sum()
}

/// It leaves out white space, which editors and version control change.
fn text_checksum(parts: [&RawValue; 2]) -> u32 {
    let words = parts
        .into_iter()
        .flat_map(|part| part.get().split_ascii_whitespace());
    checksum(words.map(str::as_bytes))
}

impl Format {
    pub(crate) fn of_name(file: &Path) -> Self {
        match file.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Json,
            _ => Self::Binary,
        }
    }

    pub(crate) fn write(self, origin: &Origin, state: &Save) -> Result<Vec<u8>> {
        if let Self::Binary = self {
            let body = postcard::to_stdvec(&(origin, state))?;
            let head = postcard::to_stdvec(&(VERSION, checksum([&body[..]])))?;
            return Ok([MAGIC, &head, &body].concat());
        }
        let (origin, state) = (&to_raw_value(origin)?, &to_raw_value(state)?);
        let checksum = text_checksum([origin, state]);
        Ok(serde_json::to_vec(&Json {
            wayfare_save: VERSION,
            checksum,
            origin,
            state,
        })?)
    }
}

impl<'a> Opened<'a> {
    /// The format goes by what the file holds, whatever its name.
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self> {
        const DAMAGED: &str = "the save is cut short or damaged";
        let check = |version: u32| match version {
            ..=VERSION => Ok(()),
            _ => Err(LoadError::later(version, VERSION)),
        };
        if let Some(bytes) = bytes.strip_prefix(MAGIC) {
            let (version, bytes) = postcard::take_from_bytes(bytes).context(DAMAGED)?;
            check(version)?;
            let (sum, body): (u32, _) = postcard::take_from_bytes(bytes).context(DAMAGED)?;
            ensure!(sum == checksum([body]), "{DAMAGED}: its checksum is wrong");
            let (origin, state) = postcard::take_from_bytes(body).context(DAMAGED)?;
            return Ok(Self {
                origin,
                state: Encoded(Format::Binary, state),
            });
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        ensure!(
            bytes.windows(12).any(|word| word == b"wayfare_save"),
            LoadError::NotASave
        );
        check(
            serde_json::from_slice::<Version>(bytes)
                .context(DAMAGED)?
                .wayfare_save,
        )?;
        let Json {
            checksum,
            origin,
            state,
            ..
        } = serde_json::from_slice(bytes).context(DAMAGED)?;
        ensure!(
            checksum == text_checksum([origin, state]),
            "the save was changed or damaged: its checksum is wrong"
        );
        Ok(Self {
            origin: serde_json::from_str(origin.get()).context(DAMAGED)?,
            state: Encoded(Format::Json, state.get().as_bytes()),
        })
    }
}

impl Encoded<'_> {
    pub(crate) fn load(
        self,
        schema: &Schema,
        world: &mut World,
        state: &mut impl SaveState,
    ) -> Result<(), LoadError> {
        match self.0 {
            Format::Binary => schema.load(
                &mut postcard::Deserializer::from_bytes(self.1),
                world,
                state,
            ),
            Format::Json => schema.load(
                &mut serde_json::Deserializer::from_slice(self.1),
                world,
                state,
            ),
        }
    }
}
