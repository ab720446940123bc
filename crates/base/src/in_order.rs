use std::sync::mpsc::sync_channel;

use crate::Result;

/// Makes the items `0..count` on all cores, and takes them in order on this thread. Few wait at a time.
///
/// The threads are not rayon's, as they block while `take` is behind, and `make` may itself use rayon.
pub fn in_order<T: Send>(
    count: usize,
    make: impl Fn(usize) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (threads, make) = (rayon::current_num_threads().min(count), &make);
    std::thread::scope(|scope| {
        let start = |first| {
            let (sender, made) = sync_channel(1);
            scope.spawn(move || (first..count).step_by(threads).try_for_each(|index| sender.send(make(index)).ok()));
            made
        };
        let makers: Vec<_> = (0..threads).map(start).collect();
        makers.iter().cycle().take(count).try_for_each(|made| take(made.recv().expect("no maker panics")?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn items_come_in_order_up_to_the_first_failure() {
        let mut taken = Vec::new();
        let make = |index: usize| if index < 70 { Ok(index) } else { Err(Error::Failed(index.to_string())) };
        let outcome = in_order(100, make, |index| {
            taken.push(index);
            Ok(())
        });
        assert_eq!((outcome.unwrap_err().to_string(), taken), ("70".into(), (0..70).collect()));
    }
}
