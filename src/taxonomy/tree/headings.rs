//! Broader terms that a list lacks. Most of a field's terms have no parent among the others, though the lexicon knows one.

use std::collections::BTreeMap;

use sensemill_base::Set;

/// A term under a word that is none of the terms.
#[derive(Debug, PartialEq)]
pub struct Headed {
    pub term: u32,
    pub heading: String,
    pub score: f32,
}

/// Keeps one offer a term, so that each heading has `least` terms or more. One with few offers is a near one, and picks first.
pub fn choose_headings(offers: Vec<Headed>, least: usize) -> Vec<Headed> {
    let mut by_heading = BTreeMap::<String, BTreeMap<u32, Headed>>::new();
    for offer in offers {
        by_heading.entry(offer.heading.clone()).or_default().entry(offer.term).or_insert(offer);
    }
    let total = |offers: &BTreeMap<u32, Headed>| offers.values().map(|it| it.score).sum::<f32>();
    let mut groups = Vec::from_iter(by_heading.into_values());
    groups.sort_by(|a, b| a.len().cmp(&b.len()).then(total(b).total_cmp(&total(a))));
    let (mut chosen, mut taken) = (Vec::new(), Set::default());
    for mut group in groups {
        group.retain(|term, _| !taken.contains(term));
        if group.len() >= least {
            taken.extend(group.keys().copied());
            chosen.extend(group.into_values());
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_heading_picks_first_and_a_lone_term_gets_none() {
        let (morphine, fentanyl, aspirin, insulin, kidney) = (0, 1, 2, 3, 4);
        let offers = [
            ("drug", vec![morphine, fentanyl, aspirin, insulin]),
            ("opioid", vec![morphine, fentanyl]),
            ("hormone", vec![insulin]),
            ("substance", vec![morphine, fentanyl, aspirin, insulin, kidney]),
        ];
        let offer = |term, heading: &str| Headed { term, heading: heading.into(), score: 0.6 };
        let offers = offers.iter().flat_map(|(heading, terms)| terms.iter().map(|&term| offer(term, heading)));
        let expected = [(morphine, "opioid"), (fentanyl, "opioid"), (aspirin, "drug"), (insulin, "drug")];
        assert_eq!(choose_headings(offers.collect(), 2), expected.map(|(term, heading)| offer(term, heading)));
    }
}
