//! TBX-Basic, as ISO 30042:2019 has it. That dialect has no hierarchy, so related terms are named in notes.

use sensemill_base::Result;

use super::{Glossary, source};
use crate::formats::output::{Sink, xml};

pub fn write(Glossary { entries, language, .. }: &Glossary, sink: &mut Sink) -> Result<()> {
    let language = xml(language);
    writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(sink, r#"<tbx type="TBX-Basic" style="dca" xml:lang="{language}" xmlns="urn:iso:std:iso:30042:ed-2">"#)?;
    writeln!(
        sink,
        "  <tbxHeader><fileDesc><sourceDesc><p>Found in a corpus by sensemill</p></sourceDesc></fileDesc></tbxHeader>"
    )?;
    writeln!(sink, "  <text><body>")?;
    for entry in entries {
        writeln!(sink, r#"    <conceptEntry id="c{}">"#, sensemill_base::lasting_id(&entry.word))?;
        for (name, terms) in [("Broader", &entry.broader), ("Narrower", &entry.narrower), ("Related", &entry.related)] {
            if !terms.is_empty() {
                writeln!(sink, "      <note>{name}: {}</note>", xml(&terms.join("; ")))?;
            }
        }
        writeln!(sink, r#"      <langSec xml:lang="{language}">"#)?;
        if let Some(definition) = &entry.definition {
            let (text, source) = (xml(&definition.sentence), xml(&source(definition)));
            writeln!(
                sink,
                r#"        <descripGrp><descrip type="definition">{text}</descrip><admin type="source">{source}</admin></descripGrp>"#
            )?;
        }
        let context = entry.example.as_ref().map(|text| format!(r#"<descrip type="context">{}</descrip>"#, xml(text)));
        let status = r#"<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>"#;
        let (term, context, count) = (xml(&entry.term), context.unwrap_or_default(), entry.count);
        writeln!(
            sink,
            "        <termSec><term>{term}</term>{status}{context}<note>Occurrences: {count}</note></termSec>"
        )?;
        let kind = |name| format!(r#"<termNote type="termType">{name}</termNote>"#);
        let others = [
            (kind("fullForm"), &entry.stands_for),
            (kind("abbreviation"), &entry.abbreviations),
            (kind("variant"), &entry.variants),
            (String::new(), &entry.synonyms),
        ];
        for (note, terms) in others {
            terms
                .iter()
                .try_for_each(|term| writeln!(sink, "        <termSec><term>{}</term>{note}</termSec>", xml(term)))?;
        }
        writeln!(sink, "      </langSec>\n    </conceptEntry>")?;
    }
    writeln!(sink, "  </body></text>\n</tbx>")
}
