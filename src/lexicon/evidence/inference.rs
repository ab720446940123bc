//! What speaks for a sense's hypernym beside patterns, as far as the tables show it.

use sensemill_base::Result;

use super::results::{Step, Support};
use crate::build::Tables;
use crate::build::claims::Claims;

/// The best related senses that are asked, and the most that are named in each list.
const ASKED: usize = 20;
const NAMED: usize = 6;

/// `sense` is empty for a word that has none.
pub(super) fn support(tables: &Tables, hyponym: &str, sense: &str, hypernym: &str) -> Result<Support> {
    let (mut support, own) = (Support::default(), Claims::of_word(tables, hyponym)?);
    let best = |word: &str, sense: Option<&str>| -> Result<Option<Step>> {
        let claims = Claims::of_word(tables, word)?;
        let of_pair = claims.all().filter(|it| it.hypernym == hypernym && sense.is_none_or(|own| own == it.sense));
        Ok(of_pair.map(|it| it.score).reduce(f32::max).map(|score| Step { word: word.into(), score }))
    };
    let related = tables.rows("pcz", sense, &["related_sense"])?;
    for (other, word) in
        related.text("related_sense").take(ASKED).filter_map(|it| Some((it, it.rsplitn(3, '#').last()?)))
    {
        support.similar.extend(best(word, Some(other))?);
    }
    for middle in own.all().filter(|it| it.sense == sense && it.hypernym != hypernym).take(ASKED) {
        support.through.extend(best(middle.hypernym, None)?.filter(|_| middle.is_shown));
    }
    let head = tables.language()?.patterns.grammar.head_of(hyponym);
    support.is_head = head == Some(hypernym);
    if let Some(head) = head.filter(|&head| head != hypernym && support.through.iter().all(|it| it.word != head)) {
        support.through.extend(best(head, None)?);
    }
    for list in [&mut support.similar, &mut support.through] {
        list.sort_by(|a, b| b.score.total_cmp(&a.score));
        list.truncate(NAMED);
    }
    let class = tables.classes()?.of_sense(sense, &[], 0);
    support.class = class.filter(|class| class.labels.iter().any(|label| label == hypernym)).map(|class| class.class);
    if tables.has("sense_pairs") {
        let found = tables.rows("sense_pairs", hyponym, &["sense", "hypernym", "count"])?;
        let counts = found.text("sense").zip(found.int64("count"));
        let own = found.matching("hypernym", hypernym, counts).filter(|&(own, _)| own == sense);
        support.mentions = Some(own.map(|(_, count)| count).sum());
    }
    Ok(support)
}
