pub fn sign(number: i32) -> &'static str {
    if number < 0 {
        return "negative";
    }
    if number > 0 {
        return "positive";
    }
    "zero"
}

#[cfg(test)]
mod tests {
    #[test]
    fn negative() {
        assert_eq!(super::sign(-1), "negative");
    }

    #[test]
    fn positive() {
        assert_eq!(super::sign(1), "positive");
    }
}
