use serde::Serialize;
use serde::de::DeserializeOwned;

/// A stage's parameters. Declare them with `settings!`.
pub trait Settings: Default + Serialize + DeserializeOwned + Send + Sync {
    /// Each parameter's name and meaning.
    const DOCS: &[(&str, &str)];

    /// Names the first parameter that is outside its range.
    fn check(&self) -> Result<(), String>;
}

/// The one definition of each parameter: `name: Type = default`, then optionally `=> range`.
macro_rules! settings {
    ($vis:vis struct $name:ident {
        $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(=> $range:expr)?,)*
    }) => {
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $vis struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::pipeline::Settings for $name {
            const DOCS: &[(&str, &str)] = &[$((stringify!($field), concat!($($doc),+)),)*];

            fn check(&self) -> std::result::Result<(), String> {
                $($(if !($range).contains(&self.$field) {
                    return Err(format!("{} must lie in {}, but is {}", stringify!($field), stringify!($range), self.$field));
                })?)*
                Ok(())
            }
        }
    };
}

pub(crate) use settings;
