//! Arguments that name one of the library's choices.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::Named;

pub fn one_of<T: Named>() -> impl TypedValueParser<Value = T> {
    some_of(|_| true)
}

/// Offers only the choices that pass `is_offered`.
pub fn some_of<T: Named>(is_offered: fn(T) -> bool) -> impl TypedValueParser<Value = T> {
    let offered = T::ALL.iter().copied().filter(|&choice| is_offered(choice));
    let values = offered.map(|choice| PossibleValue::new(choice.name()).help(choice.summary()));
    PossibleValuesParser::new(values).map(|name| T::from_name(&name).expect("clap passes only what was offered"))
}
