use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A stage's parameters. Declare them with `settings!`.
pub trait Settings: Default + Serialize + DeserializeOwned + Send + Sync {
    /// Each parameter's name and meaning.
    const DOCS: &[(&str, &str)];

    /// Names the first parameter that is outside its range.
    fn check(&self) -> Result<(), String>;
}

/// Settings with their types erased.
pub type Values = BTreeMap<String, serde_json::Value>;

pub(super) fn typed<S: Settings>(values: &Values) -> Result<S, String> {
    serde_json::from_value(values.clone().into_iter().collect()).map_err(|cause| cause.to_string())
}

pub(super) fn resolve<S: Settings>(values: &Values) -> Result<Values, String> {
    let settings: S = typed(values)?;
    settings.check()?;
    // Through text, so that an `f32` keeps its short spelling.
    let resolved = serde_json::to_string(&settings).and_then(|text| serde_json::from_str(&text));
    let resolved: Values = resolved.map_err(|cause| cause.to_string())?;
    // JSON writes an infinity as null.
    let overflows =
        values.iter().any(|(key, value)| value.is_number() && resolved.get(key).is_some_and(|kept| kept.is_null()));
    if overflows { Err("the number is too large".into()) } else { Ok(resolved) }
}

/// The one definition of each parameter: `name: Type = default`, then optionally `=> range`.
#[macro_export]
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

        impl $crate::Settings for $name {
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
