use sensemill_base::Scored;

/// Where the walks from one node end, with shares that sum to 1.
pub(super) type Row = Vec<Scored>;

pub(super) fn greatest(row: &[Scored]) -> f32 {
    row.iter().fold(f32::MIN_POSITIVE, |most, entry| entry.score.max(most))
}

pub(super) fn mass(row: &[Scored]) -> f32 {
    row.iter().map(|entry| f64::from(entry.score)).sum::<f64>() as f32
}
