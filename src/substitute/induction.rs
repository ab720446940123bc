//! Senses from substitutes: the occurrences of a word are clustered by what could stand in their place.

use sensemill_base::{Interner, Scored, keep_best, sort_best_first};

use super::Substitute;
use crate::vectors::{add_scaled, dot, normalize, products};

/// The substitutes that stand for an occurrence.
pub const BAG_SIZE: usize = 200;

#[derive(Clone, Copy)]
pub struct Induction {
    /// The clusters that are formed, of which the small ones are then dissolved.
    pub max_senses: usize,
    /// Two clusters are one sense when the mean cosine between their occurrences is above this.
    pub merge_above: f32,
    /// The least share of the occurrences that makes a sense. One occurrence never does.
    pub min_share: f32,
    /// The members that a sense keeps.
    pub members: usize,
}

impl Default for Induction {
    fn default() -> Self {
        Self { max_senses: 7, merge_above: 0.45, min_share: 0.015, members: 50 }
    }
}

pub struct InducedSense {
    /// Each with its cosine to the sense's centre, the most typical first.
    pub occurrences: Vec<Scored>,
    /// The substitutes that are likely in this sense and not in the others, best first.
    pub members: Vec<(String, f32)>,
}

impl Induction {
    /// The senses, largest first. An occurrence with no substitutes is in none.
    pub fn senses(&self, bags: &[&[Substitute]]) -> Vec<InducedSense> {
        let words = bags.iter().copied().flatten().map(|it| &it.word).collect::<Interner>().sorted().0;
        let known: Vec<u32> = (0..bags.len() as u32).filter(|&at| !bags[at as usize].is_empty()).collect();
        let rows: Vec<Vec<f32>> = known.iter().map(|&at| vector(bags[at as usize], &words)).collect();
        if rows.is_empty() {
            return Vec::new();
        }
        let clusters = self.clusters(&rows);
        let centres: Vec<Vec<f32>> = clusters.iter().map(|cluster| centre(cluster, &rows)).collect();
        let sense = |(cluster, own): (&Vec<usize>, &Vec<f32>)| {
            let mut occurrences: Vec<_> =
                cluster.iter().map(|&at| Scored::new(known[at], dot(&rows[at], own))).collect();
            sort_best_first(&mut occurrences);
            let members = self.typical(own, &centres).into_iter().map(|it| (words[it.id].to_owned(), it.score));
            InducedSense { occurrences, members: members.collect() }
        };
        clusters.iter().zip(&centres).map(sense).collect()
    }

    fn clusters(&self, rows: &[Vec<f32>]) -> Vec<Vec<usize>> {
        let (all, mut cosines) = (rows.concat(), Vec::new());
        products(&all, &all, rows[0].len(), &mut cosines);
        let mut clusters: Vec<Vec<usize>> = (0..rows.len()).map(|at| vec![at]).collect();
        for (merge, left) in average_linkage(cosines, rows.len()).into_iter().zip((1..=rows.len()).rev()) {
            if left > self.max_senses || merge.similarity > self.merge_above {
                let absorbed = std::mem::take(&mut clusters[merge.absorbed]);
                clusters[merge.kept].extend(absorbed);
            }
        }
        let by_size = |clusters: &mut [Vec<usize>]| clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
        by_size(&mut clusters);
        let least = (self.min_share * rows.len() as f32).max(2.0);
        let strays = clusters.split_off(clusters.partition_point(|it| it.len() as f32 >= least).max(1)).concat();
        let centres: Vec<Vec<f32>> = clusters.iter().map(|cluster| centre(cluster, rows)).collect();
        for stray in strays {
            let cosines = (0..).zip(&centres).map(|(at, centre)| Scored::new(at, dot(&rows[stray], centre)));
            clusters[cosines.min_by(Scored::best_first).map_or(0, |it| it.id as usize)].push(stray);
        }
        by_size(&mut clusters);
        clusters
    }

    /// A word's weight in the centre, times the share of its weight in all centres that this is.
    fn typical(&self, own: &[f32], centres: &[Vec<f32>]) -> Vec<Scored> {
        let share = |word: usize| own[word] / centres.iter().map(|centre| centre[word]).sum::<f32>();
        let present = (0..own.len()).filter(|&word| own[word] > 0.0);
        let mut members = present.map(|word| Scored::new(word as u32, own[word] * share(word))).collect();
        keep_best(&mut members, self.members, Scored::best_first);
        members
    }
}

/// Cube roots lie between probabilities, where the first few words decide all, and a plain set of words.
fn vector(bag: &[Substitute], words: &Interner) -> Vec<f32> {
    let mut vector = vec![0.0; words.len()];
    for Substitute { word, probability } in bag {
        vector[words.id(word).expect("the words are those of the bags") as usize] = probability.cbrt();
    }
    normalize(&mut vector);
    vector
}

fn centre(cluster: &[usize], rows: &[Vec<f32>]) -> Vec<f32> {
    let mut centre = vec![0.0; rows[0].len()];
    cluster.iter().for_each(|&at| add_scaled(&mut centre, 1.0, &rows[at]));
    normalize(&mut centre);
    centre
}

/// Clusters are known by their first item.
#[derive(Debug, PartialEq)]
struct Merge {
    kept: usize,
    absorbed: usize,
    similarity: f32,
}

/// All merges of `count` items, the most similar first. Following chains of nearest neighbours takes quadratic time.
fn average_linkage(mut similarities: Vec<f32>, count: usize) -> Vec<Merge> {
    let (mut sizes, mut chain, mut merges) = (vec![1.0f32; count], Vec::new(), Vec::new());
    while merges.len() + 1 < count {
        let last = chain.pop().unwrap_or(0);
        let (row, previous) = (&similarities[last * count..][..count], chain.last().copied());
        // A tie goes to the previous link, so the chain cannot run in a circle.
        let others = previous.into_iter().chain((0..count).filter(|&other| other != last && sizes[other] > 0.0));
        let nearest = others.reduce(|best, other| if row[other] > row[best] { other } else { best });
        let nearest = nearest.expect("two clusters are left");
        if Some(nearest) != previous {
            chain.extend([last, nearest]);
            continue;
        }
        chain.pop();
        let (kept, absorbed) = (last.min(nearest), last.max(nearest));
        merges.push(Merge { kept, absorbed, similarity: row[nearest] });
        let share = sizes[absorbed] / (sizes[kept] + sizes[absorbed]);
        for other in 0..count {
            let [own, new] = [kept, absorbed].map(|cluster| similarities[cluster * count + other]);
            // Written so that rounding cannot lift the mean above both.
            let mean = (own + share * (new - own)).min(own.max(new));
            (similarities[kept * count + other], similarities[other * count + kept]) = (mean, mean);
        }
        (sizes[kept], sizes[absorbed]) = (sizes[kept] + sizes[absorbed], 0.0);
    }
    merges.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    merges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chain_merges_as_the_plain_method_does() {
        let (mut rng, count) = (fastrand::Rng::with_seed(1), 30);
        let points: Vec<f32> = (0..count).map(|_| rng.f32()).collect();
        let similarity = |a: usize, b: usize| -(points[a] - points[b]).powi(2);
        let mut clusters: Vec<Vec<usize>> = (0..count).map(|at| vec![at]).collect();
        let all = (0..count * count).map(|at| similarity(at / count, at % count)).collect();
        for merge in average_linkage(all, count) {
            let mean = |&(a, b): &(usize, usize)| {
                let pairs = clusters[a].iter().flat_map(|&x| clusters[b].iter().map(move |&y| similarity(x, y)));
                pairs.sum::<f32>() / (clusters[a].len() * clusters[b].len()) as f32
            };
            let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|pair| !mean(pair).is_nan());
            let best = pairs.max_by(|x, y| mean(x).total_cmp(&mean(y))).unwrap();
            assert_eq!((merge.kept, merge.absorbed), best);
            let absorbed = std::mem::take(&mut clusters[best.1]);
            clusters[best.0].extend(absorbed);
        }
        assert_eq!(clusters[0].len(), count);
    }

    fn senses(bags: &[&str]) -> Vec<(Vec<u32>, String)> {
        let substitute = |word: &str| Substitute { word: word.into(), probability: 0.2 };
        let bags: Vec<Vec<_>> = bags.iter().map(|bag| bag.split_whitespace().map(substitute).collect()).collect();
        let senses = Induction::default().senses(&bags.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let summary = |mut sense: InducedSense| {
            sense.occurrences.sort_by_key(|it| it.id);
            (sense.occurrences.iter().map(|it| it.id).collect(), sense.members.remove(0).0)
        };
        senses.into_iter().map(summary).collect()
    }

    #[test]
    fn a_stray_joins_the_nearest_sense_and_an_empty_bag_none() {
        let bags =
            ["shore edge place", "lender firm place", "shore side place", "", "lender fund place", "shore x y z"];
        assert_eq!(senses(&bags), [(vec![0, 2, 5], "shore".into()), (vec![1, 4], "lender".into())]);
    }

    #[test]
    fn like_occurrences_are_one_sense_however_few() {
        assert_eq!(senses(&["shore edge"; 9]), [((0..9).collect(), "edge".into())]);
        assert_eq!(senses(&["shore"]), [(vec![0], "shore".into())]);
        assert_eq!(senses(&[""]), []);
    }
}
