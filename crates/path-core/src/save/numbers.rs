//! Numbers that come back with the same bits from any format, and are checked as they are read.
//!
//! A format for people gets no number that its readers might round or refuse. An f32 is written as
//! the f64 that equals it. An f64, a large integer and what is not finite are written as text.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use glam::Vec2;
use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{LoadError, refuse};

/// Every reader of JSON keeps the whole numbers below this, and they have room to grow.
const EXACT: u64 = 1 << 53;

/// How a value is written and read.
trait Exact: Sized {
    fn write<S: Serializer>(self, to: S) -> Result<S::Ok, S::Error>;
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;
}

/// Reads a number, or its text.
struct Lenient<T>(PhantomData<T>);

impl<T: FromStr> Visitor<'_> for Lenient<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (text.parse()).map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! exact {
    ($($type:ty: |$value:ident| $plain:expr;)*) => {$(
        impl Exact for $type {
            #[inline]
            fn write<S: Serializer>(self, to: S) -> Result<S::Ok, S::Error> {
                let $value: Self = self;
                if !to.is_human_readable() {
                    return self.serialize(to);
                }
                match $plain {
                    Some(number) => number.serialize(to),
                    None => to.collect_str(&format_args!("{self:?}")),
                }
            }

            #[inline]
            fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                match from.is_human_readable() {
                    true => from.deserialize_any(Lenient(PhantomData)),
                    false => Self::deserialize(from),
                }
            }
        }
    )*};
}

exact! {
    f32: |value| value.is_finite().then_some(f64::from(value));
    f64: |value| (f64::from(value as i16).to_bits() == value.to_bits()).then_some(value);
    u64: |value| (value < EXACT).then_some(value);
    i64: |value| (value.unsigned_abs() < EXACT).then_some(value);
}

impl Exact for Vec2 {
    #[inline]
    fn write<S: Serializer>(self, to: S) -> Result<S::Ok, S::Error> {
        self.to_array().map(Real).serialize(to)
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        <[Real; 2]>::deserialize(from).map(|[x, y]| Self::new(x.0, y.0))
    }
}

#[cfg(feature = "hecs")]
impl Exact for hecs::Entity {
    #[inline]
    fn write<S: Serializer>(self, to: S) -> Result<S::Ok, S::Error> {
        [self.id(), (self.to_bits().get() >> 32) as u32].serialize(to)
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let [id, generation] = <[u32; 2]>::deserialize(from)?.map(u64::from);
        (Self::from_bits(generation << 32 | id))
            .ok_or_else(|| refuse(LoadError::invalid("an entity has the generation 0")))
    }
}

macro_rules! checked {
    ($($(#[$attribute:meta])* $name:ident($type:ty): $what:literal, $holds:expr;)*) => {$(
        #[doc = concat!("In a record: ", $what, ".")]
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub $type);

        $(#[$attribute])*
        const _: () = {
            impl From<$type> for $name {
                #[inline]
                fn from(value: $type) -> Self {
                    Self(value)
                }
            }

            impl From<$name> for $type {
                #[inline]
                fn from(value: $name) -> Self {
                    value.0
                }
            }

            impl Serialize for $name {
                #[inline]
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    self.0.write(to)
                }
            }

            impl<'de> Deserialize<'de> for $name {
                #[inline]
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    let (value, holds): ($type, fn($type) -> bool) = (Exact::read(from)?, $holds);
                    let fault = || LoadError::invalid(format_args!("{value:?} is not {}", $what));
                    holds(value).then_some(Self(value)).ok_or_else(|| refuse(fault()))
                }
            }
        };
    )*};
}

checked! {
    Real(f32): "any number", |_| true;
    Finite(f32): "a finite number", f32::is_finite;
    Amount(f32): "a finite number of at least 0", |value| (0.0..=f32::MAX).contains(&value);
    Positive(f32): "a number above 0", |value| value > 0.0;
    Share(f32): "a number from 0 to 1", |value| (0.0..=1.0).contains(&value);
    Wide(f64): "a finite number", |value| value.abs() < 1e150;
    Seconds(f64): "a finite time of at least 0", |value| (0.0..1e150).contains(&value);
    Bits(u64): "any bits", |_| true;
    Count(u64): "a count", |value| value < EXACT;
    Offset(i64): "a length", |value| value.unsigned_abs() < 1 << 58;
    AnyPoint(Vec2): "any point", |_| true;
    Point(Vec2): "a finite point", Vec2::is_finite;
    Size(Vec2): "a size", |size| size.is_finite() && size.min_element() >= 0.0;
    Unit(Vec2): "a unit vector", |unit| (unit.length_squared() - 1.0).abs() < 0.01;
    #[cfg(feature = "hecs")]
    Who(hecs::Entity): "an entity", |_| true;
}

#[cfg(test)]
mod tests {
    use test_support::Dice;

    use super::*;

    fn through_json<T: Serialize + for<'de> Deserialize<'de>>(value: T) -> T {
        serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap()
    }

    #[test]
    fn numbers_keep_their_bits_in_json() {
        let mut dice = Dice::new(1);
        let mut bits = || (0..4).fold(0, |bits, _| bits << 16 | dice.below(1 << 16) as u64);
        // The shortest text of 7.038531e-26 is rounded wrongly by way of an f64.
        let odd = [-0.0, 1e-45, 7.038531e-26, f32::MAX, f32::NEG_INFINITY, 3.0];
        let all = odd.map(|odd| [u64::from(odd.to_bits()), f64::from(odd).to_bits()]);
        for bits in (0..50_000).map(|_| bits()).chain(all.concat()) {
            let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
            let back = through_json(Real(single)).0;
            assert!(back.to_bits() == single.to_bits() || single.is_nan() && back.is_nan());
            assert!(
                double.abs() >= 1e150
                    || double.is_nan()
                    || through_json(Wide(double)).0.to_bits() == bits
            );
            assert_eq!(through_json(Bits(bits)).0, bits);
        }
        let text = serde_json::to_string(&(Bits(u64::MAX), Bits(7), Real(f32::INFINITY)));
        assert_eq!(text.unwrap(), r#"["18446744073709551615",7,"inf"]"#);
    }
}
