use std::collections::BTreeSet;

use sensemill_base::Error;

/// The error for a name that is not among `known`: `what` is "stage", say.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Error {
    let known: BTreeSet<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest = known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let Some(nearest) = nearest else { return Error::Usage(format!("unknown {what} `{name}`: there are none")) };
    let all = known.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    Error::Usage(format!("unknown {what} `{name}`; did you mean `{nearest}`?\nThe choices are: {all}"))
}
