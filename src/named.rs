//! Choices that users make by name, with what the command line needs to offer them.

/// One of a few choices, each with a name and a line that describes it.
pub trait Named: Copy + Send + Sync + 'static {
    /// In the order in which they are offered.
    const ALL: &[Self];

    /// As the command line and the docs spell it.
    fn name(self) -> &'static str;

    /// A line for people.
    fn summary(self) -> &'static str;

    /// The choice of that name, in any case.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name))
    }
}

/// Declares an enum that is `Named`, and is serialised by those names. A variant's doc comment is its summary.
macro_rules! named {
    ($(#[$meta:meta])* pub enum $type:ident { $($(#[doc = $doc:literal])+ $variant:ident $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant,)*
        }

        impl $crate::named::Named for $type {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn summary(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim(),)* }
            }
        }
    };
}
pub(crate) use named;
