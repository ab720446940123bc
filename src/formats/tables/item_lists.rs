//! Lists such as `otter#0:0.21,sea lion#2:0.19`, whose terms may hold the separators themselves.

use sensemill_text::Pos;

use super::names::split_number;

const SEPARATORS: [&str; 3] = ["  ", ", ", ","];

fn split_weight(item: &str) -> Option<(&str, &str)> {
    let is_number = |text: &str| text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    item.rsplit_once(':').filter(|&(term, weight)| !term.is_empty() && is_number(weight))
}

fn has_our_tag(term: &str) -> bool {
    let tagged = split_number(term).map_or(term, |(tagged, _)| tagged);
    tagged.rsplit_once('#').is_some_and(|(_, tag)| Pos::from_name(tag).is_some())
}

/// Each term with its weight, which is 1 in a list without any.
pub fn items(list: &str) -> Vec<(&str, &str)> {
    let list = list.trim().trim_end_matches(',');
    // A separator counts only after a weight or a sense number, if the list has those: "1,000:0.3" is one item.
    if let Some(mut weighted) = split_at_ends(list, |item| split_weight(item).is_some()) {
        // Where words have our tags, every one does: "3:1,5#NUM:0.3" is one item too.
        if split_weight(list).is_some_and(|(last, _)| has_our_tag(last))
            && !weighted[0].contains('#')
            && !list.contains(' ')
        {
            weighted = vec![list];
        }
        return weighted.into_iter().filter_map(split_weight).collect();
    }
    let terms = split_at_ends(list, |item| split_number(item).is_some()).unwrap_or_else(|| split_plainly(list));
    terms.into_iter().filter(|term| !term.is_empty()).map(|term| (term, "1")).collect()
}

fn split_plainly(list: &str) -> Vec<&str> {
    let separator = SEPARATORS.iter().find(|separator| list.contains(**separator)).unwrap_or(&",");
    list.split(separator).map(str::trim).collect()
}

/// `None` if the list is not made of such items.
fn split_at_ends(list: &str, is_whole: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    // Only the end of a part is looked at, so that a list with no whole item takes linear time.
    let ends_item =
        |start: usize, end: usize| is_whole(&list[list.ceil_char_boundary(start.max(end.saturating_sub(40)))..end]);
    if !ends_item(0, list.len()) {
        return None;
    }
    let split = |separator: &str| {
        let (mut items, mut start) = (Vec::new(), 0);
        for (at, _) in list.match_indices(separator) {
            if ends_item(start, at) {
                items.push(list[start..at].trim());
                start = at + separator.len();
            }
        }
        items.push(list[start..].trim());
        items
    };
    match SEPARATORS.into_iter().map(split).find(|items| items.len() > 1) {
        // "1:2, 3:4" is two items, but "odds, ratio, 3:1" is three without weights.
        None if split_plainly(list).len() > 2 => None,
        items => items.or_else(|| Some(vec![list])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_may_hold_separators() {
        let cases: [(&str, &[(&str, &str)]); 9] = [
            ("otter, sea lion, ", &[("otter", "1"), ("sea lion", "1")]),
            ("otter,walrus", &[("otter", "1"), ("walrus", "1")]),
            ("odds, 1,000, 3:1", &[("odds", "1"), ("1,000", "1"), ("3:1", "1")]),
            ("3:1,5:87.0  a, b:8e-1", &[("3:1,5", "87.0"), ("a, b", "8e-1")]),
            ("1,000:0.3, ,:0.2, C#:0.1", &[("1,000", "0.3"), (",", "0.2"), ("C#", "0.1")]),
            ("Paris, Texas#0:0.2,C##?:0.1", &[("Paris, Texas#0", "0.2"), ("C##?", "0.1")]),
            ("Paris, Texas#0, Rome#1", &[("Paris, Texas#0", "1"), ("Rome#1", "1")]),
            ("stamp:12", &[("stamp", "12")]),
            ("", &[]),
        ];
        for (list, expected) in cases {
            assert_eq!(items(list), expected, "{list}");
        }
    }
}
