//! Other tag sets, as Universal Dependencies.

use sensemill_text::{Pos, Relation};

/// Reads a Universal, Penn Treebank, English TreeTagger, STTS or CLAWS tag.
pub fn universal_tag(tag: &str) -> Option<Pos> {
    Some(match tag {
        "NN" | "NNS" => Pos::Noun,
        "NNP" | "NNPS" | "NP" | "NPS" | "NE" => Pos::Propn,
        "JJ" | "JJR" | "JJS" | "AFX" | "ADJA" | "ADJD" => Pos::Adj,
        "RB" | "RBR" | "RBS" | "WRB" | "PAV" | "PROAV" | "PWAV" => Pos::Adv,
        "MD" | "VAFIN" | "VAIMP" | "VAINF" | "VAPP" | "VMFIN" | "VMINF" | "VMPP" => Pos::Aux,
        "IN" | "RP" | "APPR" | "APPRART" | "APPO" | "APZR" | "PTKVZ" | "KOKOM" => Pos::Adp,
        "IN/that" | "KOUS" | "KOUI" => Pos::Sconj,
        "CC" | "CONJ" | "KON" => Pos::Cconj,
        "DT" | "PDT" | "WDT" | "ART" | "PDAT" | "PIAT" | "PIDAT" | "PPOSAT" | "PRELAT" | "PWAT" => Pos::Det,
        "PRP" | "PRP$" | "PP" | "PP$" | "PPZ" | "WP" | "WP$" | "EX" => Pos::Pron,
        "PPER" | "PRF" | "PDS" | "PIS" | "PPOSS" | "PRELS" | "PWS" => Pos::Pron,
        "TO" | "POS" | "PTKZU" | "PTKNEG" | "PTKA" | "PTKANT" => Pos::Part,
        "CD" | "CARD" => Pos::Num,
        "UH" | "ITJ" => Pos::Intj,
        "$" | "#" => Pos::Sym,
        "FW" | "LS" | "ADD" | "GW" | "XX" | "FM" | "XY" | "TRUNC" => Pos::X,
        "." | "," | ":" | "(" | ")" | "``" | "''" | "\"" | "-LRB-" | "-RRB-" | "HYPH" | "NFP" | "SENT" => Pos::Punct,
        "$." | "$," | "$(" => Pos::Punct,
        "VVFIN" | "VVIMP" | "VVINF" | "VVIZU" | "VVPP" => Pos::Verb,
        _ => match tag.as_bytes() {
            [b'V', b'B' | b'H' | b'V'] | [b'V', b'B' | b'H' | b'V', b'D' | b'G' | b'N' | b'P' | b'Z'] => Pos::Verb,
            _ => Pos::from_name(tag).or_else(|| claws_tag(tag))?,
        },
    })
}

/// The sets C5, of the British National Corpus, and C7. Of two tags that C5 offers, as in `NN1-VVB`, the first counts.
fn claws_tag(tag: &str) -> Option<Pos> {
    let first = tag.split('-').next()?;
    // C7 numbers the parts of an idiom: `II21`, `II22`.
    let is_part = first.len() > 3 && first.bytes().rev().take(2).all(|byte| byte.is_ascii_digit());
    Some(match if is_part { &first[..first.len() - 2] } else { first } {
        "NN" | "NN0" | "NN1" | "NN2" | "ND1" | "NNA" | "NNB" | "NNL1" | "NNL2" | "NNO" | "NNO2" | "NNT1" | "NNT2" => {
            Pos::Noun
        }
        "NNU" | "NNU1" | "NNU2" => Pos::Noun,
        "NP0" | "NP1" | "NP2" | "NPD1" | "NPD2" | "NPM1" | "NPM2" => Pos::Propn,
        "AJ0" | "AJC" | "AJS" | "ORD" | "JJ" | "JJT" | "JK" => Pos::Adj,
        "AV0" | "AVQ" | "RA" | "REX" | "RG" | "RGQ" | "RGQV" | "RGR" | "RGT" | "RL" | "RR" | "RRQ" | "RRQV" => Pos::Adv,
        "RRR" | "RRT" | "RT" => Pos::Adv,
        "AT0" | "DT0" | "DTQ" | "AT" | "AT1" | "DA" | "DA1" | "DA2" | "DAR" | "DAT" | "DB" | "DB2" | "DD" => Pos::Det,
        "DD1" | "DD2" | "DDQ" | "DDQGE" | "DDQV" => Pos::Det,
        "DPS" | "EX0" | "PNI" | "PNP" | "PNQ" | "PNX" | "APPGE" | "PN" | "PN1" | "PNQO" | "PNQS" | "PNQV" => Pos::Pron,
        "PNX1" | "PPGE" | "PPH1" | "PPHO1" | "PPHO2" | "PPHS1" | "PPHS2" | "PPIO1" | "PPIO2" | "PPIS1" => Pos::Pron,
        "PPIS2" | "PPX1" | "PPX2" | "PPY" => Pos::Pron,
        "AVP" | "PRF" | "PRP" | "IF" | "II" | "IO" | "IW" | "RPK" => Pos::Adp,
        "CJC" | "CCB" => Pos::Cconj,
        "CJS" | "CJT" | "BCL" | "CS" | "CSA" | "CSN" | "CST" | "CSW" => Pos::Sconj,
        "CRD" | "MC" | "MC1" | "MC2" | "MCGE" | "MCMC" | "MF" => Pos::Num,
        "TO0" | "XX0" | "GE" => Pos::Part,
        "VM0" | "VM" | "VMK" => Pos::Aux,
        "PUL" | "PUN" | "PUQ" | "PUR" | "!" | "?" | ";" => Pos::Punct,
        "UNC" | "ZZ0" | "ZZ1" | "ZZ2" | "FO" | "FU" => Pos::X,
        verb => match verb.as_bytes() {
            [b'V', b'B' | b'D' | b'H' | b'V', b'0' | b'B' | b'D' | b'G' | b'I' | b'M' | b'N' | b'R' | b'Z']
            | [b'V', b'B', b'D', b'R' | b'Z']
            | [b'V', b'V', b'G' | b'N', b'K'] => Pos::Verb,
            _ => return None,
        },
    })
}

/// The tags that CLAWS's C5 shares with other sets, where they stand for pronouns.
pub fn c5_tag(tag: &str) -> &str {
    if matches!(tag, "PRP" | "PRF") { "ADP" } else { tag }
}

/// A label of Universal or of Stanford dependencies. In the second, a function word heads its phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Universal(Relation),
    /// A preposition, under the word that its phrase modifies.
    Preposition,
    /// A preposition's noun, under the preposition.
    Object,
    /// A preposition's clause, under the preposition.
    Clause,
    /// A predicate noun, under the copula.
    Attribute,
}

impl Label {
    pub fn parse(label: &str) -> Option<Self> {
        Some(Self::Universal(match label {
            "prep" | "agent" => return Some(Self::Preposition),
            "pobj" => return Some(Self::Object),
            "pcomp" => return Some(Self::Clause),
            "attr" => return Some(Self::Attribute),
            "ROOT" | "null" => Relation::Root,
            "nn" | "number" => Relation::Compound,
            "dobj" => Relation::Obj,
            "dative" => Relation::Iobj,
            "nsubjpass" => Relation::NsubjPass,
            "csubjpass" => Relation::Csubj,
            "auxpass" => Relation::Aux,
            "poss" => Relation::NmodPoss,
            "possessive" => Relation::Case,
            "rcmod" | "relcl" => Relation::AclRelcl,
            "partmod" | "infmod" | "vmod" => Relation::Acl,
            "purpcl" => Relation::Advcl,
            "acomp" | "oprd" => Relation::Xcomp,
            "num" => Relation::Nummod,
            "prt" => Relation::CompoundPrt,
            "neg" | "quantmod" => Relation::Advmod,
            "npadvmod" | "tmod" | "measure" => Relation::Obl,
            "predet" => Relation::Det,
            "preconj" => Relation::Cc,
            "complm" => Relation::Mark,
            "mwe" => Relation::Fixed,
            "name" | "foreign" => Relation::Flat,
            "abbrev" => Relation::Appos,
            "intj" => Relation::Discourse,
            "remnant" => Relation::Orphan,
            "rel" | "ref" | "meta" => Relation::Dep,
            _ => Relation::from_label(label)?,
        }))
    }

    /// For a preposition that is left without an object, say.
    pub fn relation(self) -> Relation {
        match self {
            Self::Universal(relation) => relation,
            Self::Preposition | Self::Object => Relation::Obl,
            Self::Clause => Relation::Advcl,
            Self::Attribute => Relation::Xcomp,
        }
    }
}

/// A word's place in a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub pos: Pos,
    pub head: Option<usize>,
    pub label: Label,
}

/// Makes content words the heads, and hangs each conjunction under the conjunct after it. The tree has no cycle.
pub fn make_universal(tree: &mut [Node]) {
    let is_inverted = |node: &Node| matches!(node.label, Label::Object | Label::Clause | Label::Attribute);
    if tree.iter().any(is_inverted) {
        let mut demoted = vec![false; tree.len()];
        let above = |tree: &[Node], demoted: &[bool], at: usize| {
            std::iter::successors(tree[at].head, |&head| tree[head].head).find(|&head| !demoted[head])
        };
        for at in 0..tree.len() {
            // "Out of the house" takes two steps.
            while let Some(head) = above(tree, &demoted, at).filter(|_| is_inverted(&tree[at])) {
                swap_with_head(tree, at, head);
                demoted[head] = true;
            }
        }
        (0..tree.len()).for_each(|at| tree[at].head = above(tree, &demoted, at));
    }
    let mut next_conjunct: Option<usize> = None;
    for at in (0..tree.len()).rev() {
        let Node { head, label, .. } = tree[at];
        if label == Label::Universal(Relation::Conj) {
            next_conjunct = Some(at);
        } else if label == Label::Universal(Relation::Cc) && head.is_some_and(|head| head < at) {
            tree[at].head = next_conjunct.filter(|&conjunct| tree[conjunct].head == head).or(head);
        }
    }
}

fn swap_with_head(tree: &mut [Node], at: usize, head: usize) {
    let Node { head: outer, label: role, pos } = tree[head];
    let of_noun = outer.is_some_and(|outer| matches!(tree[outer].pos, Pos::Noun | Pos::Propn | Pos::Pron | Pos::Num));
    let (marker, modifier) = match (tree[at].label, of_noun) {
        (Label::Attribute, _) => (Relation::Cop, Relation::Dep),
        (Label::Clause, true) if tree[at].pos != Pos::Adp => (Relation::Mark, Relation::Acl),
        (Label::Clause, false) if tree[at].pos != Pos::Adp => (Relation::Mark, Relation::Advcl),
        (_, true) => (Relation::Case, Relation::Nmod),
        (_, false) => (Relation::Case, Relation::Obl),
    };
    tree[at].head = outer;
    tree[at].label = if role == Label::Preposition { Label::Universal(modifier) } else { role };
    tree[head] = Node { pos, head: Some(at), label: Label::Universal(marker) };
}

/// Penn tags leave these distinctions to the parse.
pub fn refine_tag(pos: Pos, relation: Relation, tag: &str) -> Pos {
    match (pos, relation) {
        (Pos::Verb, Relation::Aux | Relation::Cop) => Pos::Aux,
        (Pos::Adp, Relation::Mark) => Pos::Sconj,
        (Pos::Part, Relation::Case) if tag == "TO" => Pos::Adp,
        _ => pos,
    }
}
