use serde_json::{Value, json};

use crate::lab::Lab;
use crate::ordering::{COSTS, MATRIX};

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("m.csv", MATRIX);
    lab.write("costs.csv", COSTS);
    lab.write(
        "faults.csv",
        "test,f1,f2\nt4,0,0\nt3,1,0\nt2,0,0\nt1,1,0\nidle,0,0\n",
    );
    lab.write("best.txt", "t2\nt4\nt3\nt1\nidle\n");
    lab.write("slow.txt", "T1\r\nt4\r\n\r\nt2\r\nt3\r\nidle");
    lab
}

#[test]
fn scores_are_those_of_the_worked_example() {
    let lab = lab();
    let scores = lab
        .run("score m.csv --order best.txt --costs costs.csv --faults faults.csv --json")
        .out;
    let expected = json!({"apxc": 0.74, "ce": 26.0 / 35.0, "apfd": 0.5, "apfdc": 4.5 / 7.0});
    assert_eq!(serde_json::from_str::<Value>(&scores).unwrap(), expected);
    assert_eq!(
        lab.run("score m.csv --order slow.txt --costs costs.csv")
            .out,
        "APxC 86.00%, CE 40.00%\n"
    );
}

#[test]
#[cfg(feature = "lab")]
fn several_orders_are_compared_and_plotted() {
    let lab = lab();
    let said = lab.run("score m.csv --order best.txt --order slow.txt --plot curves.svg");
    assert_eq!(said.out, "best.txt: APxC 74.00%\nslow.txt: APxC 86.00%\n");
    assert!(
        said.out
            .lines()
            .all(|label| lab.read("curves.svg").contains(label))
    );
    let pdf = |_| {
        lab.run("score m.csv --order best.txt --order slow.txt --plot curves.pdf");
        std::fs::read(lab.path("curves.pdf")).unwrap()
    };
    assert_eq!(
        std::collections::HashSet::<Vec<u8>>::from_iter((0..10).map(pdf)).len(),
        1
    );
    lab.refuses("score m.csv --order best.txt --plot m.csv", 2, &[".svg"]);
}

#[test]
fn an_order_that_misses_repeats_or_invents_a_test_names_it() {
    let lab = lab();
    for (order, phrase) in [
        ("t1\nt2\nt3\nidle", "misses `t4`"),
        ("t1\nt1", "line 2: `t1` is repeated"),
        ("t9", "`t9` is not a known"),
    ] {
        lab.write("order.txt", order);
        lab.refuses("score m.csv --order order.txt", 3, &["order.txt", phrase]);
    }
}
