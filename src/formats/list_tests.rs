//! Term lists and edits files, as people save them.

use super::edits::read_edits;
use super::terms::read_domain_terms;
use super::tests::{assert_refused, read};

#[test]
fn a_term_keeps_its_commas_and_a_table_gives_only_its_terms() {
    let terms = ["Bell's palsy", "2,4-dinitrophenol", "Portland, Maine"];
    for text in [
        "Bell's palsy\n2,4-dinitrophenol\nPortland, Maine\n",
        "# Ours\nTerm\rBell’s palsy\r2,4‑dinitrophenol\r\"Portland, Maine\"\r",
        "Bell's palsy,3\n\"2,4-dinitrophenol\",2\n\"Portland, Maine\",1\nTotal,6\n",
        "Our list;\n;\nBell's palsy;3\n2,4-dinitrophenol;2,5\nPortland, Maine;1\n",
        "<b>Bell&#39;s palsy</b>&nbsp;\n**2,4-dinitrophenol**\0\n\x1b[1mPortland, Maine\x1b[0m\n",
        "1\tBell's palsy\n2\t2,4-dinitrophenol\n3\tPortland, Maine\n",
        "```csv\nDetails,Values\ncount,Name\n3,Bell's palsy\n2,\"2,4-dinitrophenol\"\n1,\"Portland, Maine\"\n```\n",
    ] {
        assert_eq!(read(read_domain_terms, text).unwrap(), terms, "{text:?}");
    }
    for list in [["Paris, Texas", "Rome, Georgia"], ["1,2-diol", "N,N-dimethylurea"], ["otter", "word"]] {
        assert_eq!(read(read_domain_terms, &list.join("\n")).unwrap(), list);
    }
    for table in ["otter,animal\ntotal,adjective\n", "otter, 9\ntotal, 4\n", "otter,\ntotal,\n,\n"] {
        assert_eq!(read(read_domain_terms, table).unwrap(), ["otter", "total"], "{table:?}");
    }
}

#[test]
fn a_list_without_terms_is_refused() {
    for (text, cause) in [
        ("", "no terms"),
        ("term,count\n", "no terms"),
        ("7\n3\n", "numbers, and no terms"),
        ("frequency\n7\n3\n", "needs a column `term`"),
        ("dish,orders\nsoup,7\nstew,3\n", "needs a column `term`"),
        ("soup,7\nParis, Texas,3\nstew,1\n", "line 2: 3 cells under 2 columns"),
    ] {
        assert_refused(read_domain_terms, text, cause);
    }
}

#[test]
fn a_header_names_the_columns_of_edits_in_any_order() {
    let edits = |path: &std::path::Path| read_edits(path, Some(sensemill_text::Language::any()));
    for text in [
        "# Mine, \"so far\nstop\t\tetc\t# noise\nadd-synonym\tCouch\tsofa\n",
        "action,what,other\nstop,etc\nadd-synonym,couch,sofa\n",
        "By;Object;Subject;Action\rme;;etc;stop\r# Later\ryou;sofa;couch;add-synonym\r",
        "action\tsubject\tobject\twhy\nstop\tetc\t\t\"noise,\nI think\"\nadd-synonym\tcouch\tsofa\tasked\n",
    ] {
        let rules = read(edits, text).unwrap();
        let rules: Vec<_> = rules.iter().map(|rule| (rule.action.name(), &*rule.subject.word, &*rule.object)).collect();
        assert_eq!(rules, [("stop", "etc", ""), ("add-synonym", "couch", "sofa")], "{text:?}");
    }
    assert_refused(edits, "action,subject,why\nadd-synonym,couch,asked\n", "line 2: `add-synonym` takes");
    assert_refused(edits, "stop etc\n\nstop\tviz\n", "line 1");
    assert_refused(edits, "stop\tetc\nstop\tviz\nstop,cf\n", "line 3: the other lines have");
}
