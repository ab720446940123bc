/// What ties an induced sense to a synset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub synset: u32,
    pub score: f32,
    pub iteration: u32,
    /// Whether commands and exports give it.
    pub is_shown: bool,
}
