//! `class_labels`: each class is labelled by the hypernyms that its senses share.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use crate::build::hypernyms::{read_classes, read_hypernym_names, read_sense_labels};
use crate::taxonomy::{ClassLabel, ClassLabeller, Ranking};

settings! {
    pub struct Stage {
        /// `tf-idf`, which prefers labels that other senses lack, or `tf`, their plain frequency in the class.
        ranking: Ranking = Ranking::TfIdf,
        /// A label's frequency is the sum of its weights in the senses, not their number.
        weighted: bool = true,
        /// The best labels of each sense that count.
        sense_labels: usize = 20 => 1..,
        /// The labels that each class keeps.
        labels: usize = 5 => 1..,
    }
}

impl OneTask for Stage {
    const NAME: &str = "class_labels";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("classes"), Input::table("sense_hypernyms")];
    const OUTPUTS: &[&str] = &["class_labels"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let table = job.table("sense_hypernyms")?;
        let hypernyms = read_hypernym_names([&table])?;
        let labels = read_sense_labels(&table, &hypernyms, self.sense_labels)?;
        let (mut labeller, mut rows) =
            (ClassLabeller::new(&labels, hypernyms.len()), Vec::<(i32, ClassLabel, i32)>::new());
        for (class, senses) in read_classes(&job.table("classes")?)? {
            let best = labeller.label(&senses, self.ranking, self.weighted, self.labels);
            rows.extend(best.into_iter().zip(1..).map(|(label, rank)| (class, label, rank)));
        }
        part.rows("class_labels", &rows)
            .int32("class", |row| row.0)
            .ids("hypernym", |row| row.1.hypernym, |id| &hypernyms[id])
            .ids("hypernym_sense", |row| row.1.hypernym_sense, |id| &labels.hypernym_senses[id])
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .float32("share", |row| row.1.share)
            .write()
    }
}
