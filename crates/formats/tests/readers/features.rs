use forerun_formats::{Log, SubjectFiles};
use forerun_model::Features;

use crate::{Files, assert_refused};

/// `share` and `millis` give the results away, and `before` has those of the build before.
const HISTORY: &str = "build,test,verdict,duration,lines,loops,share,millis,before,last_time_0
1,a,passed,1,10,1,0,1000,0,0
1,b,failed,2,20,2,0.5,2000,0,0
2,b,passed,3,21,2,0,3000,1,2
2,a,failed,4,11,,0.1,4000,0,1
3,a,passed,5,12,1,0,5000,1,4
3,b,passed,6,22,2,0,6000,0,3
3,b,passed,0,99,2,0,0,0,6
";

/// The features of `b` and `a` in the build, and the notes.
fn read(build: &str, columns: &[&str], tables: &[&str]) -> Result<(String, String), String> {
    let folder = Files::new();
    let write = |(number, table)| folder.write(&format!("features{number}.csv"), table);
    let files = SubjectFiles {
        history: vec![folder.write("history.csv", HISTORY)],
        history_features: columns.iter().map(|&column| column.into()).collect(),
        features: tables.iter().enumerate().map(write).collect(),
        ..SubjectFiles::default()
    };
    let mut log = Log::default();
    let subject = files
        .read(&mut log)
        .map_err(|error| error.to_string())?
        .subject;
    let features = Features::of(&subject.features, Some(build), &["b", "a"]).unwrap();
    let notes = Vec::from_iter(log.notes().iter().map(|note| &*note.text));
    Ok((format!("{:?}", features.columns), notes.join("\n")))
}

#[test]
fn a_history_gives_the_columns_that_are_named() {
    let (features, notes) = read("2", &["Before", "l*"], &[]).unwrap();
    assert_eq!(
        features,
        r#"[("lines", [21.0, 11.0]), ("loops", [2.0, NaN]), ("before", [1.0, 0.0]), ("last_time_0", [2.0, 1.0])]"#
    );
    assert!(
        notes.contains("set aside the column `share`, the column `millis`\n"),
        "{notes}"
    );
}

#[test]
fn of_a_test_that_ran_twice_only_the_first_row_counts() {
    assert_eq!(
        read("3", &["lines"], &[]).unwrap().0,
        r#"[("lines", [22.0, 12.0])]"#
    );
}

#[test]
fn tables_are_joined_by_name_and_say_what_they_lack() {
    let by_test = ";Test;size;duration;is_unit;owner\n0;b;-1,5;NA;TRUE;Ann\n1;z;2;3;false;\n";
    let by_build = "test,build,mean_duration\na,1,7\na,2,8\nb,2,1e3\n";
    let (features, notes) = read("2", &[], &[by_test, by_build]).unwrap();
    assert_eq!(
        features,
        r#"[("size", [-1.5, NaN]), ("duration", [NaN, NaN]), ("is_unit", [1.0, NaN]), ("mean_duration", [1000.0, 8.0])]"#
    );
    for part in [
        "for 1 of 2 tests",
        "set aside column 1, the column `owner`, 1 row",
        "for 3 of 6 results",
    ] {
        assert!(notes.contains(part), "{notes}");
    }
}

#[test]
fn a_builds_own_results_are_never_features() {
    let renamed = "build,test,x\n1,a,1\n1,b,0\n2,a,0\n2,b,1\n3,a,1\n";
    let columns =
        ["verdict", "duration", "d*", "*", "share", "millis"].map(|name| read("1", &[name], &[]));
    let tables = [
        HISTORY,
        renamed,
        "build,test,x\n1,b,7\n2,a,7\n",
        "build,test,x\n1,a,1\n1,b,2\n2,a,2\n2,b,1\n3,a,1\n",
        "build,test,failed\n1,a,0\n",
        "build,test,time_ms\n1,a,7\n",
    ];
    for reading in columns
        .into_iter()
        .chain(tables.map(|table| read("1", &[], &[table])))
    {
        let message = reading.unwrap_err();
        assert!(message.contains("can never be features"), "{message}");
    }
}

#[test]
fn rounded_logarithms_are_features_only_if_they_are_of_the_build_before() {
    let seconds = |build: u32| f64::from(1 + build * 7 % 30);
    let mut history = String::from("build,test,verdict,duration,own,before\n");
    for build in 1..40 {
        let [own, before] = [build, build - 1].map(|build| seconds(build).ln());
        history += &format!("{build},a,passed,{},{own:.1},{before:.1}\n", seconds(build));
    }
    let folder = Files::new();
    let read = |column: &str| {
        let files = SubjectFiles {
            history: vec![folder.write("history.csv", &history)],
            history_features: vec![column.into()],
            ..SubjectFiles::default()
        };
        files.read(&mut Log::default()).map(drop)
    };
    read("before").unwrap();
    assert_refused(read("own"), &["own durations"]);
}

#[test]
fn a_table_that_does_not_fit_is_refused() {
    for (table, cause) in [
        ("a,1\nb,2\n", "no table of features"),
        ("test,size\n", "no row"),
        (
            "test,size\na,big\nb,1\n",
            "line 2: the column `size` has `big`",
        ),
        ("test,size\na,inf\nb,1\n", "no finite number"),
        ("test,size,age\na,1,2\nb,1\n", "line 3"),
        ("test,size\na,1\na,2\n", "other features in an earlier row"),
        ("test,size,size\na,1,2\n", "two features"),
        ("test,size\nx,1\n", "matches no test"),
        ("build,test,size\n9,a,1\n", "matches no build"),
    ] {
        let message = read("1", &[], &[table]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(
        read("1", &["line"], &[])
            .unwrap_err()
            .contains("unknown column `line`")
    );
}
