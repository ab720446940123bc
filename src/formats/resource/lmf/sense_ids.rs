//! Open English WordNet writes the sense key `dog%1:05:00::` as the XML id `oewn-dog__1.05.00..`.

/// Each stands between two hyphens.
type Escapes = &'static [(&'static str, char)];

/// Of the editions that leave a hyphen as it is.
const EARLY: Escapes =
    &[("ap", '\''), ("sl", '/'), ("ex", '!'), ("cm", ','), ("cn", ':'), ("cl", ':'), ("pl", '+'), ("sp", '_')];
/// Of those that double it, after the project's `scripts/sense_keys.py`. Their other names are HTML's.
#[rustfmt::skip]
const LATE: Escapes = &[
    ("", '-'), ("apos", '\''), ("excl", '!'), ("num", '#'), ("dollar", '$'), ("percnt", '%'), ("amp", '&'),
    ("lpar", '('), ("rpar", ')'), ("ast", '*'), ("plus", '+'), ("comma", ','), ("sol", '/'), ("colon", ':'),
    ("lbrace", '{'), ("vert", '|'), ("rbrace", '}'), ("tilde", '~'), ("cent", '¢'), ("pound", '£'), ("sect", '§'),
    ("copy", '©'), ("reg", '®'), ("deg", '°'), ("acute", '´'), ("para", '¶'), ("ordm", 'º'),
];

/// `form` is the entry's written form, which tells the early `ten-cent-store` from a late `ten¢store`.
pub fn key_in_id(id: &str, form: &str) -> Option<String> {
    let (escaped, rest) = id.split_once('-')?.1.rsplit_once("__")?;
    let [kind, file, number, head] = rest.splitn(4, '.').collect::<Vec<_>>()[..] else { return None };
    let (head, head_number) = head.rsplit_once('.')?;
    let (readings, written): ([&[Escapes]; 3], _) = ([&[], &[EARLY], &[EARLY, LATE]], form.to_lowercase());
    let is_written = |lemma: &String| lemma.replace('_', " ") == written.replace('_', " ");
    let lemma = readings.iter().map(|escapes| unescape(escaped, escapes)).find(is_written);
    let (lemma, head) = (lemma.unwrap_or_else(|| unescape(escaped, &[EARLY, LATE])), unescape(head, &[EARLY]));
    Some(format!("{lemma}%{kind}:{file}:{number}:{head}:{head_number}"))
}

/// In one pass, as the hyphens of two escapes in a row are not a doubled one.
fn unescape(mut text: &str, escapes: &[Escapes]) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once('-') {
        let escaped = after.split_once('-').and_then(|(name, rest)| {
            Some((escapes.iter().copied().flatten().find(|escape| escape.0 == name)?.1, rest))
        });
        let (letter, rest) = escaped.unwrap_or(('-', after));
        plain.push_str(before);
        plain.push(letter);
        text = rest;
    }
    plain + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ids_of_every_edition_give_their_keys() {
        for (id, form, key) in [
            ("oewn-t--shirt__1.06.00..", "T-shirt", "t-shirt%1:06:00::"),
            ("oewn-jack--o-apos---lantern__1.06.00..", "jack-o'-lantern", "jack-o'-lantern%1:06:00::"),
            ("oewn-jack-o-ap--lantern__1.06.00..", "jack-o'-lantern", "jack-o'-lantern%1:06:00::"),
            ("oewn--apos-hood__1.14.00..", "", "'hood%1:14:00::"),
            ("oewn-24-sol-7__1.28.00..", "24/7", "24/7%1:28:00::"),
            ("oewn-c-plus--plus-__1.10.00..", "C++", "c++%1:10:00::"),
            ("oewn-capital-cn-_critique__1.10.00..", "Capital: Critique", "capital:_critique%1:10:00::"),
            ("oewn-ten-cent-store__1.06.00..", "ten-cent-store", "ten-cent-store%1:06:00::"),
            ("oewn-ten--cent--store__1.06.00..", "", "ten-cent-store%1:06:00::"),
            ("oewn-a.m.__5.00.00.ante-sp-meridiem.01", "a.m.", "a.m.%5:00:00:ante_meridiem:01"),
        ] {
            assert_eq!(key_in_id(id, form).as_deref(), Some(key));
        }
        assert_eq!(key_in_id("omw-de-02084071-n", "Hund"), None);
    }
}
