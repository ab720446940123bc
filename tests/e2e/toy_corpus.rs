//! English text about a few classes of things. `python`, `bass` and `orange` each belong to two.

pub struct Topic {
    pub hypernym: &'static str,
    pub members: &'static str,
    verbs: &'static str,
    adjectives: &'static str,
    places: &'static str,
}

impl Topic {
    /// Every word that the topic's sentences put beside its members.
    pub fn contexts(&self) -> Vec<&'static str> {
        [self.hypernym, self.members, self.verbs, self.adjectives, self.places]
            .iter()
            .flat_map(|words| words.split(' '))
            .collect()
    }
}

pub const TOPICS: [Topic; 6] = [
    Topic {
        hypernym: "reptile",
        members: "python cobra lizard viper turtle crocodile alligator gecko iguana chameleon tortoise rattlesnake",
        verbs: "hunted tracked trapped chased fed tamed",
        adjectives: "venomous scaly hungry wild dangerous sleepy",
        places: "jungle desert swamp burrow cage zoo",
    },
    Topic {
        hypernym: "program",
        members: "python compiler editor debugger browser parser linker spreadsheet database interpreter shell kernel",
        verbs: "installed downloaded updated configured launched patched",
        adjectives: "interactive portable obsolete stable efficient modular",
        places: "server laptop network directory repository cloud",
    },
    Topic {
        hypernym: "instrument",
        members: "bass guitar piano violin trumpet flute cello drum clarinet harp banjo trombone",
        verbs: "played tuned practised recorded amplified borrowed",
        adjectives: "loud acoustic electric mellow musical rhythmic",
        places: "orchestra studio concert band stage theatre",
    },
    Topic {
        hypernym: "fish",
        members: "bass trout salmon pike carp herring eel sturgeon shark tuna sardine catfish",
        verbs: "caught netted grilled hooked smoked farmed",
        adjectives: "slippery migratory silvery marine oily raw",
        places: "river lake pond stream harbour ocean",
    },
    Topic {
        hypernym: "fruit",
        members: "orange apple pear peach banana plum mango lemon melon apricot grape pineapple",
        verbs: "picked peeled sliced harvested squeezed tasted",
        adjectives: "ripe juicy sweet sour rotten tropical",
        places: "orchard basket garden market bowl kitchen",
    },
    Topic {
        hypernym: "colour",
        members: "orange crimson indigo magenta scarlet turquoise ochre maroon lilac beige mauve vermilion",
        verbs: "painted mixed sprayed blended printed darkened",
        adjectives: "bright pale vivid dull warm glossy",
        places: "canvas palette wall portrait poster mural",
    },
];

const PEOPLE: &str = "farmer teacher student sailor doctor painter hunter driver soldier priest lawyer worker";

/// One sentence a line.
pub fn text(seed: u64, sentences: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..sentences).map(|_| sentence(&mut rng) + "\n").collect()
}

fn sentence(rng: &mut fastrand::Rng) -> String {
    let Topic { hypernym, members, verbs, adjectives, places } = &TOPICS[rng.usize(..TOPICS.len())];
    let template = rng.u32(..12);
    let mut pick = |words: &'static str| rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    let (one, other, person) = (pick(members), pick(members), pick(PEOPLE));
    let (verb, adjective, place) = (pick(verbs), pick(adjectives), pick(places));
    match template {
        0 => format!("The {one} is a {adjective} {hypernym}."),
        1 => format!("The {person} {verb} {hypernym}s such as the {one} and the {other}."),
        2 | 3 => format!("The {person} {verb} the {one} and the {other} in the {place}."),
        4..=6 => format!("The {one} from the {place} was {verb} by the {person}."),
        _ => format!("The {person} {verb} the {adjective} {one} in the {place}."),
    }
}
