//! Which files share shards. That depends only on their content, and a new file changes only the group that it joins.

use std::ops::Range;

use super::cut::Sizes;

/// A file is small if a shard of the mean size would take this many.
const SMALL_FILES_A_SHARD: usize = 16;
/// Groups are this many times smaller than a shard, as all of a group is parsed again when a file joins it.
const GROUPS_A_SHARD: usize = 4;
/// Small files are dealt out by their hashes into so many groups, even if one would hold them all.
const HANDS: u32 = 32;
/// What a file weighs beside its bytes, so that a group's files are not too many.
const FILE_BYTES: usize = 256;

/// `files` are hexadecimal hashes and sizes, in the order of the hashes. A group holds places among them: those of
/// one large file, or of some small ones.
pub fn group_files(files: &[(&str, u64)], shard_bytes: usize) -> Vec<Vec<usize>> {
    let is_small = |&place: &usize| files[place].1 < (shard_bytes / SMALL_FILES_A_SHARD) as u64;
    let (small, large): (Vec<usize>, Vec<usize>) = (0..files.len()).partition(is_small);
    let hand = |place: usize| u32::from_str_radix(&files[place].0[..2], 16).map(|byte| byte * HANDS / 256).ok();
    let mut groups: Vec<Vec<usize>> = large.into_iter().map(|place| vec![place]).collect();
    let sizes = Sizes { mean: shard_bytes / GROUPS_A_SHARD };
    for places in small.chunk_by(|&a, &b| hand(a) == hand(b)) {
        let (mut group, mut bytes): (Range<usize>, usize) = (0..0, 0);
        for &place in places {
            let (hash, length) = (files[place].0, files[place].1 as usize + FILE_BYTES);
            (group.end, bytes) = (group.end + 1, bytes + length);
            if group.end == places.len() || sizes.is_due_after(bytes, length, hash.as_bytes()) {
                groups.push(places[group.clone()].to_vec());
                (group.start, bytes) = (group.end, 0);
            }
        }
    }
    groups.sort_unstable();
    groups
}
