//! CoNLL-U treebanks.
