#[test]
fn whole_range() {
    assert_eq!([-1, 0, 1].map(sign::sign), ["negative", "zero", "positive"]);
}
