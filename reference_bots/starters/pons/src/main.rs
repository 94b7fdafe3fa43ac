//! Answers each line of bot.py's with pons's call, and what pons takes that call to show.
//!
//! A question is `VULNERABILITY HAND CALL...`, such as `we AQ32.KJ4.A98.Q76 P 1S`. An answer has three fields with tabs
//! between them: the call, its ranges of points and lengths, and the name of its convention if it is artificial.

use std::{error::Error, io};

use contract_bridge::auction::{Auction, RelativeVulnerability};
use contract_bridge::{Hand, Suit};
use pons::bidding::{Relative, table::select_legal_call};
use pons::{Bidder, Partnership};

fn answer(system: &Partnership, question: &str) -> Result<String, Box<dyn Error>> {
    let mut words = question.split_whitespace();
    let (we, they) = match words.next() {
        Some("both") => (true, true),
        Some("we") => (true, false),
        Some("they") => (false, true),
        _ => (false, false),
    };
    let hand: Hand = words.next().ok_or("a question needs a hand")?.parse()?;
    let mut auction = Auction::new();
    for word in words {
        auction.try_push(word.parse()?)?;
    }

    let ours = vulnerability(we, they);
    let call = select_legal_call(system.classify(hand, ours, &auction), &auction);
    let rule = system.explain_call(hand, ours, &auction, call).and_then(|(_, rule)| rule);
    let convention = rule.and_then(|rule| rule.alert);

    // pons reads an auction as the next player, who has the caller on the right.
    auction.push(call);
    let inferences = system.infer(vulnerability(they, we), &auction);
    let shown = inferences.announced(Relative::Rho);
    let mut ranges = vec![shown.strength.hcp];
    ranges.extend(Suit::DESC.map(|suit| shown.length(suit)));
    let ranges: Vec<String> = ranges.iter().map(|range| format!("{}-{}", range.min, range.max)).collect();
    Ok(format!("{call}\t{}\t{}", ranges.join(" "), convention.unwrap_or("")))
}

fn vulnerability(we: bool, they: bool) -> RelativeVulnerability {
    let mut vulnerability = RelativeVulnerability::NONE;
    vulnerability.set(RelativeVulnerability::WE, we);
    vulnerability.set(RelativeVulnerability::THEY, they);
    vulnerability
}

fn main() -> Result<(), Box<dyn Error>> {
    let system = pons::american_default().bind();
    for question in io::stdin().lines() {
        println!("{}", answer(&system, &question?)?);
    }
    Ok(())
}
