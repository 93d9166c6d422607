//! Properties that hold however the text is laid out or damaged.

use fastrand::Rng;
use seasoned_pddl::{Source, sniff};

use crate::{DELIVERY, POST, ROUND, cost, domain};

fn tokens(text: &str) -> Vec<String> {
    text.replace('(', " ( ").replace(')', " ) ").split_whitespace().map(str::to_owned).collect()
}

#[test]
fn layout_and_case_change_nothing() {
    const GAPS: [&str; 7] = [" ", "\t", "\n", "\r\n", "\r", "; (\u{c9}\n", "\u{2003}"];
    let structure = domain(POST).unwrap().value.structure();
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let [post, round, delivery] = [POST, ROUND, DELIVERY].map(|text| {
            let restyle = |token: String| {
                let token = if random.bool() { token.to_uppercase() } else { token };
                token + GAPS[random.usize(..GAPS.len())]
            };
            tokens(text).into_iter().map(restyle).collect::<String>()
        });
        assert_eq!(domain(&post).unwrap().value.structure(), structure, "seed {seed}");
        assert_eq!(cost(&post, &round, &delivery).unwrap(), 1.7, "seed {seed}");
    }
}

#[test]
fn damaged_text_gives_a_cost_or_a_printable_message() {
    const ODD: [&str; 16] = [
        "()", "(())", "-", "-\u{e9}", "?", ":", ";", "[", "\0", "\u{85}", "\u{9b}", "\u{130}",
        "\u{feff}", "1e999", "(either)", "(not)",
    ];
    for seed in 0..10_000 {
        let mut random = Rng::with_seed(seed);
        let mut files = [POST, ROUND, DELIVERY].map(tokens);
        let file = &mut files[random.usize(..3)];
        for _ in 0..random.usize(1..4) {
            let (here, there) = (random.usize(..file.len()), random.usize(..file.len()));
            match random.u8(..5) {
                0 => file[here].clear(),
                1 => file.swap(here, there),
                2 => file[here] = file[there].clone(),
                3 => file[here] = format!("({})", file[here]),
                _ => file[here] = ODD[random.usize(..ODD.len())].to_owned(),
            }
        }
        let [post, round, delivery] = files.map(|file| file.join(" "));
        sniff(&Source::new("file", &*post));
        match cost(&post, &round, &delivery) {
            Ok(cost) => assert!(cost.is_finite(), "seed {seed}"),
            Err(error) => {
                let message = error.to_string().replace('\n', "");
                assert!(!message.contains(char::is_control), "seed {seed}");
            }
        }
    }
}
