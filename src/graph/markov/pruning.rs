//! What keeps the matrix sparse.

use sensemill_base::{Scored, keep_best};

use super::row::{Row, greatest, mass};

/// `mcl -P`, as a share: a smaller entry of a product is dropped.
pub const CUTOFF: f32 = 1e-4;
/// `mcl -S`: the entries that a row keeps.
const SELECTED: usize = 1100;
/// `mcl -R` and `-pct`: it keeps this many instead, if it would be left with less than this mass.
const RECOVERED: usize = 1400;
const ENOUGH_MASS: f32 = 0.9;
/// No row is longer, whatever its ties, so that a hub cannot make the work quadratic.
const LONGEST: usize = 10_000;
/// An inflated entry below this share would hardly move the next product, though most of the work would be for such.
const FAINT: f32 = 1e-5;

/// `row` has the entries from `CUTOFF` up, and `whole` all of them.
pub fn prune(row: &mut Row, whole: impl Iterator<Item = Scored>) {
    if row.len() < RECOVERED && mass(row) < ENOUGH_MASS {
        row.clear();
        row.extend(whole);
        keep_heaviest(row, RECOVERED);
    } else if row.len() > SELECTED {
        keep_heaviest(row, RECOVERED);
        let selected = move_heaviest_first(row, SELECTED);
        if mass(&row[..selected]) >= ENOUGH_MASS {
            row.truncate(selected);
        }
    }
}

pub fn drop_faint(row: &mut Row) {
    let bar = FAINT.min(greatest(row));
    row.retain(|entry| entry.score >= bar);
}

pub fn trim_hub(row: &mut Row) {
    if row.len() > LONGEST {
        keep_best(row, RECOVERED, Scored::best_first);
    }
}

fn keep_heaviest(row: &mut Row, count: usize) {
    let kept = move_heaviest_first(row, count);
    row.truncate(kept);
    trim_hub(row);
}

/// Moves the `count` heaviest entries and any that tie with them to the front, and counts them.
fn move_heaviest_first(row: &mut [Scored], count: usize) -> usize {
    if row.len() <= count {
        return row.len();
    }
    let (bar, mut kept) = (row.select_nth_unstable_by(count - 1, Scored::best_first).1.score, count);
    for at in count..row.len() {
        if row[at].score == bar {
            row.swap(kept, at);
            kept += 1;
        }
    }
    kept
}
