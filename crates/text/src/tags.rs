//! The tag sets of Universal Dependencies.

/// Declares a tag set with its written names.
macro_rules! tag_set {
    ($(#[$doc:meta])* $set:ident { $($tag:ident $name:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[repr(u8)]
        pub enum $set { $(#[serde(rename = $name)] $tag),* }

        impl $set {
            /// Every tag, at the index `tag as usize`.
            pub const ALL: &[Self] = &[$(Self::$tag),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$tag => $name),* }
            }

            /// The name of the tag at an index of `ALL`.
            pub fn name_at(index: u32) -> &'static str {
                Self::ALL[index as usize].name()
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$tag),)* _ => None }
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad(self.name())
            }
        }
    };
}

tag_set! {
    /// A Universal POS tag. Tags compare as their names do.
    Pos {
        Adj "ADJ" Adp "ADP" Adv "ADV" Aux "AUX" Cconj "CCONJ" Det "DET" Intj "INTJ" Noun "NOUN" Num "NUM"
        Part "PART" Pron "PRON" Propn "PROPN" Punct "PUNCT" Sconj "SCONJ" Sym "SYM" Verb "VERB" X "X"
    }
}

impl Pos {
    pub fn from_name_or_x(name: &str) -> Self {
        Self::from_name(name).unwrap_or(Self::X)
    }

    /// Of an open class, or untagged.
    pub fn is_content(self) -> bool {
        self.is_nominal() || matches!(self, Self::Verb | Self::Adj | Self::Adv)
    }

    /// A noun, a name, or an untagged word, which may be either.
    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Propn | Self::X)
    }
}

tag_set! {
    /// A universal relation, or one of the few subtypes that tell senses apart.
    Relation {
        Acl "acl" AclRelcl "acl:relcl" Advcl "advcl" Advmod "advmod" Amod "amod" Appos "appos" Aux "aux"
        Case "case" Cc "cc" Ccomp "ccomp" Clf "clf" Compound "compound" CompoundPrt "compound:prt" Conj "conj"
        Cop "cop" Csubj "csubj" Dep "dep" Det "det" Discourse "discourse" Dislocated "dislocated" Expl "expl"
        Fixed "fixed" Flat "flat" Goeswith "goeswith" Iobj "iobj" List "list" Mark "mark" Nmod "nmod"
        NmodPoss "nmod:poss" Nsubj "nsubj" NsubjPass "nsubj:pass" Nummod "nummod" Obj "obj" Obl "obl"
        Orphan "orphan" Parataxis "parataxis" Punct "punct" Reparandum "reparandum" Root "root"
        Vocative "vocative" Xcomp "xcomp"
    }
}

impl Relation {
    /// Reads a treebank's label. A subtype that we do not keep counts as its universal relation.
    pub fn from_label(label: &str) -> Option<Self> {
        Self::from_name(label).or_else(|| Self::from_name(label.split_once(':')?.0))
    }
}
