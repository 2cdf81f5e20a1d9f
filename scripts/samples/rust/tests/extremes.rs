#[test]
fn least() {
    assert_eq!(sign::sign(i32::MIN), "negative");
}
