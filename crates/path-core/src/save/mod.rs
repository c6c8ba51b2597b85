//! What the records of all crates are made of.
//!
//! A record says what a thing means, in fields that are kept for good. Each is wrapped in an enum
//! of its versions, so a later release adds a variant and turns the older ones into that.

mod ballast;
mod error;
mod numbers;

pub use ballast::Ballast;
pub use error::{LoadError, ensure, refuse, take_refusal};
pub use numbers::*;
pub use serde;

pub use crate::{saved_as, saved_fields};

/// Gives a type `Serialize` and `Deserialize` by way of a record, which has the functions
/// `of(&Type) -> Self` and `restore(self) -> Result<Type, LoadError>`.
///
/// The versions come oldest first, and each converts into the last:
/// `saved_as!(Type: v1 = Old; v2 = New)`.
#[doc(hidden)]
#[macro_export]
macro_rules! saved_as {
    ($type:ty: $version:ident = $record:ty) => {
        $crate::saved_as!($type: ; $version = $record);
    };
    ($type:ty: $($older:ident = $old:ty),* ; $version:ident = $record:ty) => {
        const _: () = {
            use $crate::internal::serde;

            #[derive(serde::Serialize, serde::Deserialize)]
            #[allow(non_camel_case_types)]
            enum Versions {
                $($older($old),)*
                $version($record),
            }

            impl serde::Serialize for $type {
                #[inline]
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&Versions::$version(<$record>::of(self)), to)
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                #[inline]
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    let record: $record = match serde::Deserialize::deserialize(from)? {
                        $(Versions::$older(old) => old.into(),)*
                        Versions::$version(record) => record,
                    };
                    record.restore().map_err($crate::internal::refuse)
                }
            }
        };
    };
}

/// The same, for a type whose first record is just its fields, each as the type that is given here.
/// `Type(Field)` is for one that can never have another field, and so has no version.
#[doc(hidden)]
#[macro_export]
macro_rules! saved_fields {
    ($type:ident($saved:ty)) => {
        const _: () = {
            use $crate::internal::serde;

            impl serde::Serialize for $type {
                #[inline]
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&<$saved>::from(self.0), to)
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                #[inline]
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    <$saved as serde::Deserialize>::deserialize(from).map(|saved| Self(saved.into()))
                }
            }
        };
    };
    ($type:ident { $($field:ident: $saved:ty),* $(,)? } $(, $check:expr)?) => {
        const _: () = {
            use $crate::internal::serde;

            #[derive(serde::Serialize, serde::Deserialize)]
            struct Record {
                $($field: $saved),*
            }

            impl Record {
                fn of(value: &$type) -> Self {
                    Self { $($field: Clone::clone(&value.$field).into()),* }
                }

                fn restore(self) -> Result<$type, $crate::LoadError> {
                    let value = $type { $($field: self.$field.into()),* };
                    $($check(&value)?;)?
                    Ok(value)
                }
            }

            $crate::saved_as!($type: v1 = Record);
        };
    };
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;

    struct Today {
        speed: f32,
    }
    saved_fields!(Today { speed: Amount });

    /// What a later release makes of it.
    #[derive(Debug, PartialEq)]
    struct Later(f32, u8);

    #[derive(Serialize, Deserialize)]
    struct First {
        speed: Amount,
    }

    #[derive(Serialize, Deserialize)]
    struct Second {
        speed: Amount,
        gear: u8,
    }

    impl From<First> for Second {
        fn from(First { speed }: First) -> Self {
            Self { speed, gear: 1 }
        }
    }

    impl Second {
        fn of(&Later(speed, gear): &Later) -> Self {
            let speed = Amount(speed);
            Self { speed, gear }
        }

        fn restore(self) -> Result<Later, LoadError> {
            Ok(Later(self.speed.0, self.gear))
        }
    }
    saved_as!(Later: v1 = First; v2 = Second);

    #[test]
    fn a_later_release_adds_a_field_and_reads_both_versions() {
        let (old, new) = (Today { speed: 2.5 }, Later(2.5, 3));
        let bytes = [postcard::to_stdvec(&old), postcard::to_stdvec(&new)].map(Result::unwrap);
        let texts = [serde_json::to_string(&old), serde_json::to_string(&new)].map(Result::unwrap);
        for (index, gear) in [(0, 1), (1, 3)] {
            assert_eq!(postcard::from_bytes(&bytes[index]), Ok(Later(2.5, gear)));
            assert_eq!(
                serde_json::from_str(&texts[index]).ok(),
                Some(Later(2.5, gear))
            );
        }
        assert!(postcard::from_bytes::<Today>(&bytes[1]).is_err());
        assert!(serde_json::from_str::<Today>(&texts[1]).is_err());
    }
}
