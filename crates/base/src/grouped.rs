use bytemuck::Pod;

/// Records grouped by a key from a narrow range, with a stable counting sort.
pub struct Grouped<T> {
    least_key: u32,
    ends: Vec<usize>,
    records: Vec<T>,
}

impl<T: Pod> Grouped<T> {
    pub fn new(records: &[T], key: impl Fn(&T) -> u32) -> Self {
        let (least_key, greatest) =
            records.iter().map(&key).fold((u32::MAX, 0), |(a, b), key| (a.min(key), b.max(key)));
        let mut ends = vec![0; (greatest as usize + 1).saturating_sub(least_key as usize)];
        records.iter().for_each(|record| ends[(key(record) - least_key) as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|size| total += std::mem::replace(size, total));
        let mut grouped = bytemuck::zeroed_vec(records.len());
        for record in records {
            let next = &mut ends[(key(record) - least_key) as usize];
            grouped[*next] = *record;
            *next += 1;
        }
        Self { least_key, ends, records: grouped }
    }

    /// Each key that has records, rising.
    pub fn groups(&self) -> impl Iterator<Item = (u32, &[T])> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let groups = starts.zip(&self.ends).map(|(&start, &end)| &self.records[start..end]);
        groups
            .enumerate()
            .filter(|(_, group)| !group.is_empty())
            .map(|(index, group)| (self.least_key + index as u32, group))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_keep_their_order_and_skip_unused_keys() {
        let grouped = Grouped::new(&[52u32, 31, 50, 38, 51], |record| record / 10);
        assert_eq!(grouped.groups().collect::<Vec<_>>(), [(3, &[31, 38][..]), (5, &[52, 50, 51][..])]);
        assert_eq!(Grouped::<u32>::new(&[], |&record| record).groups().count(), 0);
    }
}
