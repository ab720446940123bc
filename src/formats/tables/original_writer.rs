//! Writes the files of JoBimText and its kin, which `original` reads back. Every word is written with its tag.

use std::collections::BTreeMap;

use sensemill_base::Result;
use sensemill_table::{Batch, Table};

use crate::formats::output::{Sink, push_all, push_number, stream};

/// Of the files with labels.
pub const SENSES_HEADER: &str = "word\tcid\tcluster\tisas\n";

pub fn write_thesaurus(thesaurus: &Table, sink: &mut Sink) -> Result<()> {
    stream(thesaurus, &["word", "pos", "neighbor", "neighbor_pos", "score"], neighbors, |lines| sink.put(lines))
}

pub fn write_senses(senses: &Table, sink: &mut Sink) -> Result<()> {
    for_each_list(senses, &["sense", "member", "member_pos", "weight"], members, |sense, list| {
        write_sense(sink, &sense, &list.items, None)
    })
}

fn neighbors(batch: &Batch) -> Vec<u8> {
    let [word, pos, neighbor, tag] = ["word", "pos", "neighbor", "neighbor_pos"].map(|name| batch.text(name));
    let mut out = Vec::with_capacity(batch.len() * 48);
    for (row, score) in batch.float32("score").iter().enumerate() {
        push_all(&mut out, [word.get(row), "#", pos.get(row), "\t", neighbor.get(row), "#", tag.get(row), "\t"]);
        push_number(&mut out, score);
        out.push(b'\n');
    }
    out
}

/// `sense` is a word, `#` and a number.
pub fn write_sense(sink: &mut Sink, sense: &str, cluster: &[u8], labels: Option<&[u8]>) -> Result<()> {
    let (word, number) = sense.rsplit_once('#').unwrap_or((sense, "0"));
    write!(sink, "{word}\t{number}\t")?;
    sink.put(cluster)?;
    labels.into_iter().flat_map(|labels| [b"\t", labels]).try_for_each(|bytes| sink.put(bytes))?;
    sink.put("\n")
}

pub fn write_pcz(pcz: &Table, sense_hypernyms: Option<Table>, sink: &mut Sink) -> Result<()> {
    let mut labels = read_labels(sense_hypernyms, ["sense", "weight"])?;
    sink.put(SENSES_HEADER)?;
    for_each_list(pcz, &["sense", "related_sense", "weight"], related_senses, |sense, list| {
        write_sense(sink, &sense, &list.items, Some(&labels.remove(&sense).unwrap_or_default()))
    })?;
    labels.iter().try_for_each(|(sense, labels)| write_sense(sink, sense, b"", Some(labels)))
}

pub fn write_classes(classes: &Table, class_labels: Option<Table>, sink: &mut Sink) -> Result<()> {
    let labels = read_labels(class_labels, ["class", "score"])?;
    sink.put("cid\thypernyms\tsize\tsenses\n")?;
    let senses = |batch: &Batch| {
        let sense = batch.text("sense");
        lists(batch, "class", |row, out| push_all(out, [sense.get(row)]))
    };
    for_each_list(classes, &["class", "sense"], senses, |class, list| {
        let labels = String::from_utf8_lossy(labels.get(&class).map_or(&[], Vec::as_slice));
        writeln!(sink, "{class}\t{labels}\t{}\t{}", list.size, String::from_utf8_lossy(&list.items))
    })
}

/// Each owner's labels, as `mammal#NOUN#0:9.4, animal#?:2.0`.
fn read_labels(table: Option<Table>, [owner, weight]: [&str; 2]) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut labels = BTreeMap::new();
    let Some(table) = table else { return Ok(labels) };
    let render = |batch: &Batch| {
        let (word, sense, weights) = (batch.text("hypernym"), batch.text("hypernym_sense"), batch.float32(weight));
        lists(batch, owner, |row, out| {
            push_all(out, if sense.get(row).is_empty() { [word.get(row), "#?:"] } else { [sense.get(row), ":"] });
            push_number(out, weights[row]);
        })
    };
    for_each_list(&table, &[owner, "hypernym", "hypernym_sense", weight], render, |owner, list| {
        labels.insert(owner, list.items);
        Ok(())
    })?;
    Ok(labels)
}

fn members(batch: &Batch) -> Vec<(String, List)> {
    let (word, pos, weights) = (batch.text("member"), batch.text("member_pos"), batch.float32("weight"));
    lists(batch, "sense", |row, out| {
        push_all(out, [word.get(row), "#", pos.get(row), ":"]);
        push_number(out, weights[row]);
    })
}

fn related_senses(batch: &Batch) -> Vec<(String, List)> {
    let (sense, weights) = (batch.text("related_sense"), batch.float32("weight"));
    lists(batch, "sense", |row, out| {
        push_all(out, [sense.get(row), ":"]);
        push_number(out, weights[row]);
    })
}

const SEPARATOR: &[u8] = b", ";

struct List {
    items: Vec<u8>,
    size: usize,
}

/// Joins the items of each run of rows with one `owner`, which is a sense or a class.
fn lists(batch: &Batch, owner: &str, push_item: impl Fn(usize, &mut Vec<u8>)) -> Vec<(String, List)> {
    let runs: Vec<(String, usize)> = if owner == "class" {
        batch.int32(owner).chunk_by(|a, b| a == b).map(|run| (run[0].to_string(), run.len())).collect()
    } else {
        batch.text(owner).map(|name| name).chunk_by(|a, b| a == b).map(|run| (run[0].to_owned(), run.len())).collect()
    };
    let mut rows = 0..;
    let join = |(owner, size)| {
        let mut items = Vec::with_capacity(size * 32);
        for row in rows.by_ref().take(size) {
            items.extend_from_slice(if items.is_empty() { b"" } else { SEPARATOR });
            push_item(row, &mut items);
        }
        (owner, List { items, size })
    };
    runs.into_iter().map(join).collect()
}

/// Visits each owner's whole list, which may span row groups.
fn for_each_list(
    table: &Table,
    columns: &[&str],
    render: impl Fn(&Batch) -> Vec<(String, List)> + Sync,
    mut visit: impl FnMut(String, List) -> Result<()>,
) -> Result<()> {
    let mut open: Option<(String, List)> = None;
    stream(table, columns, render, |lists| {
        for (owner, list) in lists {
            if let Some((_, start)) = open.as_mut().filter(|(same, _)| *same == owner) {
                start.items.extend([SEPARATOR, &list.items].concat());
                start.size += list.size;
            } else if let Some((owner, list)) = open.replace((owner, list)) {
                visit(owner, list)?;
            }
        }
        Ok(())
    })?;
    open.map_or(Ok(()), |(owner, list)| visit(owner, list))
}
