//! Reading BehaviorTree.CPP XML.

use behavior_tree::affect_core::{Emotion, Vocabulary};
use behavior_tree::xml::{self, Document, File};
use behavior_tree::{LeafKind, Record, Tree};

use crate::custom::race;
use crate::stage::{Stage, tree};

/// Reads the first of `files`, which may include the others.
fn read(files: &[(&str, &str)]) -> Result<Document, String> {
    let open = |_: &str, path: &str| {
        let (name, text) = files
            .iter()
            .find(|(name, _)| *name == path)
            .ok_or("no such file")?;
        Ok(File::new(*name, *text))
    };
    xml::read_with(File::new(files[0].0, files[0].1), open, &race())
        .map_err(|errors| errors.to_string())
}

fn load(text: &str) -> Result<Tree, String> {
    read(&[("t.xml", text)])?
        .compile(&Vocabulary::default())
        .map_err(|errors| errors.to_string())
}

/// A file whose only tree is `nodes`, starting on line 2.
fn file(nodes: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='Main'>\n{nodes}</BehaviorTree></root>")
}

fn summaries(tree: &Tree) -> Vec<&str> {
    tree.leaves()
        .iter()
        .map(|leaf| tree.node(leaf.node()).unwrap().summary())
        .collect()
}

#[test]
fn each_standard_node_becomes_its_counterpart() {
    for (xml, toml) in [
        ("<Sequence>@</Sequence>", "sequence = [@]"),
        (
            "<ReactiveSequence>@</ReactiveSequence>",
            "reactive_sequence = [@]",
        ),
        (
            "<SequenceWithMemory>@</SequenceWithMemory>",
            "memory_sequence = [@]",
        ),
        ("<SequenceStar>@</SequenceStar>", "memory_sequence = [@]"),
        ("<Control ID='Fallback'>@</Control>", "selector = [@]"),
        (
            "<ReactiveFallback name='top' _description='x'>@</ReactiveFallback>",
            "reactive_selector = [@], name = 'top'",
        ),
        (
            "<Parallel success_count='-2' failure_count='2'>@@@</Parallel>",
            "parallel = [@, @, @], successes = 2, failures = 2",
        ),
        (
            "<Parallel success_threshold='1'>@@</Parallel>",
            "parallel = [@, @], successes = 1",
        ),
        (
            "<Parallel threshold='1'>@@</Parallel>",
            "parallel = [@, @], successes = 1, failures = 2",
        ),
        ("<IfThenElse>@@@</IfThenElse>", "if = @, then = @, else = @"),
        ("<WhileDoElse>@@</WhileDoElse>", "while = @, do = @"),
        (
            "<Inverter><ForceSuccess><ForceFailure>@</ForceFailure></ForceSuccess></Inverter>",
            "invert.force_success.force_failure = @",
        ),
        (
            "<KeepRunningUntilFailure>@</KeepRunningUntilFailure>",
            "keep_running = @",
        ),
        (
            "<Repeat num_cycles='-1'>@</Repeat>",
            "repeat = 'forever', do = @",
        ),
        (
            "<Decorator ID='RetryUntilSuccesful' num_attempts='{n}'>@</Decorator>",
            "retry = '{n}', do = @",
        ),
        ("<Timeout msec='0'>@</Timeout>", "sequence = [@]"),
        (
            "<Sequence><AlwaysSuccess/><AlwaysFailure/></Sequence>",
            "sequence = [{ always = 'success' }, { always = 'failure' }]",
        ),
        (
            "<SetBlackboard output_key='{a}' value='{b}'/>",
            "set.a = '{b}'",
        ),
        ("<UnsetBlackboard key='a'/>", "unset = 'a'"),
    ] {
        let (read, written) = (
            load(&file(&xml.replace('@', "<x/>"))).unwrap(),
            tree(&format!("{{ {} }}", toml.replace('@', "{ leaf = 'x' }"))),
        );
        assert_eq!(
            read.to_text(&Record::new()),
            written.to_text(&Record::new())
        );
        assert!(read.fits(&written.new_state()), "{xml}");
    }
}

#[test]
fn times_are_milliseconds_on_the_blackboard_too() {
    let nodes = "<Sequence><Sleep msec='1000'/><Delay delay_msec='{pause}'><Timeout msec='1500'><a/></Timeout></Delay></Sequence>";
    Stage::of(load(&file(nodes)).unwrap(), "a=R")
        .set("pause", 1000)
        .plays(&[
            "running",
            "running",
            "a:R running",
            "+a:R running",
            "halt:a failure",
        ]);
}

#[test]
fn feelings_can_be_drawn_in_an_editor() {
    let nodes = "<Sequence><Feel emotion='fear' above='0.5' below=''/><EmotionalSelector preset='fighter'>
        <Estimate risk='0.25' min_seconds='2' max_seconds='3'><Cooldown msec='5000'><a/></Cooldown></Estimate>
    </EmotionalSelector></Sequence>";
    let mut stage = Stage::of(load(&file(nodes)).unwrap(), "");
    stage
        .plays(&["failure"])
        .feel(Emotion::FEAR, 0.6)
        .plays(&["a:S success", "failure"]);
    let estimate = stage.tree.nodes()[0].estimate();
    assert_eq!((estimate.risk(), estimate.time()), (0.25, [2.0, 3.0]));
}

#[test]
fn ports_become_arguments_and_the_model_gives_kinds_and_defaults() {
    let tree = load("<root BTCPP_format='4'><BehaviorTree ID='Go'><Sequence>
        <Go to='{=}' speed='' code='007' fast='true' say='a &lt; b'/><Near/><Condition ID='Lit'/><Other n='-2.5'/>
      </Sequence></BehaviorTree><TreeNodesModel>
        <Action ID='Go'><input_port name='speed' default='3'/><input_port name='fast' default='false'/></Action><Condition ID='Near'/>
      </TreeNodesModel></root>").unwrap();
    assert_eq!(
        summaries(&tree),
        [
            "Go(to = {to}, code = 007, fast = true, say = a < b, speed = 3)",
            "Near",
            "Lit",
            "Other(n = -2.5)"
        ]
    );
    let kinds: Vec<_> = tree.leaves().iter().map(|leaf| leaf.kind()).collect();
    assert_eq!(
        kinds,
        [
            LeafKind::Action,
            LeafKind::Condition,
            LeafKind::Condition,
            LeafKind::Either
        ]
    );
}

#[test]
fn subtrees_are_remapped_as_each_format_says() {
    for (format, usage, expected) in [
        (
            "BTCPP_format='4'",
            "<SubTree ID='S' a='{x}' b='y' spare='1'/>",
            "f(a = {x}, b = y, c = {S/c})",
        ),
        (
            "BTCPP_format='4'",
            "<SubTree ID='S' a='{x}' spare='1' _autoremap='true'/>",
            "f(a = {x}, b = {b}, c = {c})",
        ),
        (
            "BTCPP_format='4'",
            "<S a='1' name='first'/>",
            "f(a = 1, b = {first/b}, c = {first/c})",
        ),
        (
            "",
            "<SubTree ID='S' a='x'/>",
            "f(a = {x}, b = {S/b}, c = {S/c})",
        ),
        (
            "",
            "<SubTree ID='S' __shared_blackboard='true'/>",
            "f(a = {a}, b = {b}, c = {c})",
        ),
        (
            "",
            "<SubTreePlus ID='S' a='x' __autoremap='1'/>",
            "f(a = x, b = {b}, c = {c})",
        ),
    ] {
        let text = format!(
            "<root {format}><BehaviorTree ID='S'><f a='{{a}}' b='{{b}}' c='{{c}}'/></BehaviorTree><BehaviorTree ID='M'>{usage}</BehaviorTree></root>"
        );
        assert_eq!(summaries(&load(&text).unwrap()), [expected]);
    }
}

#[test]
fn every_leaf_and_argument_can_be_traced_to_its_file_and_line() {
    let document = read(&[
        ("main.xml", "\u{feff}\r\n<?xml version='1.0'?><root><include path='a.xml'/><include path='b.xml'/>\r\n<BehaviorTree ID='M'><IfThenElse>\r\n<q/>\r\n<B/></IfThenElse></BehaviorTree></root>"),
        ("a.xml", "<root><include path='b.xml'/></root>"),
        ("b.xml", "<root><BehaviorTree ID='B'><Repeat num_cycles='2'>\n<walk\nspeed='2'/></Repeat></BehaviorTree></root>"),
    ]).unwrap();
    let tree = document.compile(&Vocabulary::default()).unwrap();
    let (ask, walk) = (tree.leaves()[0].path(), tree.leaves()[1].path());
    let lines = [ask, walk.key("leaf"), walk.key("args").key("speed")]
        .map(|path| document.locate(&path).to_string());
    assert_eq!(lines, ["main.xml:4", "b.xml:2", "b.xml:3"]);
}

#[test]
fn the_main_tree_may_also_be_a_subtree_of_another() {
    let tree = load(
        "<root main_tree_to_execute='A'><BehaviorTree ID='B'><SubTree ID='A'/></BehaviorTree><BehaviorTree ID='A'><a/></BehaviorTree></root>",
    );
    assert_eq!(tree.unwrap().nodes().len(), 1);
}

#[test]
fn a_parent_that_the_game_adds_can_be_read() {
    Stage::of(
        load(&file("<Race patience='3'><a/><b/></Race>")).unwrap(),
        "a=R",
    )
    .plays(&["a:R b:S halt:a success"]);
}

#[test]
fn nothing_unsupported_is_dropped_in_silence() {
    let errors = load(&file("<Pipeline hz='1'>\n<Sequnce><a/></Sequnce>\n<b _skipif='x' _while=''/>\n<Script/>\n<Inverter speed='1'><c/></Inverter></Pipeline>")).unwrap_err();
    assert_eq!(
        errors.lines().collect::<Vec<_>>(),
        [
            "t.xml:2: unknown parent node `Pipeline`; the game would have to add it as a custom node",
            "t.xml:3: unknown parent node `Sequnce`; did you mean `Sequence`?",
            "t.xml:4: `b` cannot have `_skipif`; did you mean `_skipIf`?",
            "t.xml:5: `Script` needs `code`",
            "t.xml:6: `Inverter` has no port `speed`",
        ]
    );
}

#[test]
fn each_fault_has_its_line() {
    for (text, expected) in [
        (file("<Sequence/>"), "t.xml:2: `Sequence` needs at least one child, not 0"),
        (file("<Inverter><a/><b/></Inverter>"), "t.xml:2: `Inverter` needs one child, not 2"),
        (file("<Repeat><a/></Repeat>"), "t.xml:2: `Repeat` needs `num_cycles`"),
        (file("<Repeat\nnum_cycles='many'><a/></Repeat>"), "t.xml:3: `many` is not a count"),
        (file("<Parallel success_count='3'><a/></Parallel>"), "t.xml:2: 3 is out of range"),
        (file("<Action/>"), "t.xml:2: `Action` needs `ID`"),
        (file("<Action ID='Sequence'><a/></Action>"), "t.xml:2: the Action `Sequence` cannot have children"),
        (file("<SubTree ID='Nowhere'/>"), "t.xml:2: unknown subtree `Nowhere`"),
        (file("<SubTree ID='Main'/>"), "t.xml:2: subtree `Main` uses itself"),
        (file("<a/><b/>"), "t.xml:1: the tree `Main` needs one top node, not 2"),
        (file("<a>\n</b>"), "t.xml:3: this is not well-formed XML"),
        ("<root>\n<BehaviorTree>".into(), "t.xml:2: this is not well-formed XML"),
        (String::new(), "t.xml:1: this is not well-formed XML"),
        ("<html/>".into(), "t.xml:1: a BehaviorTree.CPP file begins with `<root>`"),
        ("<root/>".into(), "t.xml:1: there is no `<BehaviorTree>`"),
        ("<root BTCPP_format='5'/>".into(), "t.xml:1: `BTCPP_format` is `5`"),
        ("<root>\n<include path='t.xml'/></root>".into(), "t.xml:2: `t.xml` includes itself"),
        ("<root>\n<include path='u.xml'/></root>".into(), "t.xml:2: cannot include `u.xml`: no such file"),
        ("<root><BehaviorTree ID='A'><a/></BehaviorTree><BehaviorTree ID='B'><b/></BehaviorTree></root>".into(), "t.xml:1: say which of `A`, `B`"),
        ("<root><BehaviorTree ID='A'><x/></BehaviorTree>\n<BehaviorTree ID='a'><x/></BehaviorTree></root>".into(), "t.xml:2: there is already a tree `A`, at t.xml:1"),
    ] {
        let errors = load(&text).unwrap_err();
        assert!(errors.starts_with(expected), "{text}: {errors}");
    }
}

#[test]
fn the_deepest_tree_loads_and_deeper_text_is_refused_before_parsing() {
    let nested = |depth: usize| {
        file(&format!(
            "{}<a/>{}",
            "<Inverter name='/>'><!-- </x> -->".repeat(depth - 1),
            "</Inverter>".repeat(depth - 1)
        ))
    };
    assert_eq!(load(&nested(256)).unwrap().nodes().len(), 256);
    for depth in [257, 100_000] {
        assert_eq!(
            load(&nested(depth)).unwrap_err(),
            "t.xml:2: the tree is more than 256 nodes deep"
        );
    }
}

#[test]
fn includes_end_even_if_each_has_a_new_name() {
    let text = "<root><include path='x'/><include path='y'/></root>";
    let errors = xml::read(File::new("", text), |from, path| {
        Ok(File::new(format!("{from}/{path}"), text))
    })
    .unwrap_err();
    assert!(
        errors
            .iter()
            .next()
            .unwrap()
            .message()
            .contains("does a file include itself?")
    );
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let text = file("<Sequence name=\"é>\"><!-- ü --><![CDATA[<]]><?p ?><a b='{c}'/></Sequence>");
    assert!(load(&text).is_ok());
    assert!(
        text.char_indices()
            .all(|(cut, _)| load(&text[..cut]).is_err())
    );
}

fn stage(main: &str, rest: &str, leaves: &str) -> Stage {
    Stage::of(
        load(&file(main).replace("</root>", &format!("{rest}</root>"))).unwrap(),
        leaves,
    )
}

/// The results are those of BehaviorTree.CPP 4.10.
#[test]
fn keys_follow_that_librarys_rules() {
    let with = |key: &str, value: u8, rest: &str| {
        format!("<Sequence><SetBlackboard output_key='{key}' value='{value}'/>{rest}</Sequence>")
    };
    let repeat = |key: &str| format!("<Repeat num_cycles='{{{key}}}'><A/></Repeat>");
    let subtree = |top: &str| format!("<BehaviorTree ID='S'>{top}</BehaviorTree>");
    let shared = "<SubTree ID='S' _autoremap='true'/>";
    let model = "<TreeNodesModel><SubTree ID='S'><input_port name='n' default='1'/></SubTree></TreeNodesModel>";
    stage(&with("n", 3, shared), &(subtree(&repeat("n")) + model), "").plays(&[
        "A:S running",
        "A:S running",
        "A:S success",
    ]);
    stage(
        &with("n", 3, "<SubTree ID='S'/>"),
        &(subtree(&repeat("n")) + model),
        "",
    )
    .plays(&["A:S success"]);
    stage(
        &with("_n", 1, &(shared.to_owned() + &repeat("_n"))),
        &subtree(&with("_n", 3, "")),
        "",
    )
    .plays(&["A:S success"]);
    stage(
        &with("t", 0, "<Timeout msec='{t}'><A/></Timeout>"),
        "",
        "A=R",
    )
    .plays(&["A:R running", "+A:R running"]);
    stage(
        &with(
            "n",
            1,
            &("<SubTree ID='S' o='{n}'/>".to_owned() + &repeat("n")),
        ),
        &subtree("<UnsetBlackboard key='o'/>"),
        "",
    )
    .plays(&["A:S success"]);
    stage(
        &with(
            "n",
            5,
            &format!(
                "<Repeat num_cycles='{{n}}'>{}</Repeat>",
                with("n", 2, "<A/>")
            ),
        ),
        "",
        "",
    )
    .plays(&["A:S running", "A:S success"]);
    stage(
        &with("n", 1, "<Parallel success_count='{n}'><A/><B/></Parallel>"),
        "",
        "",
    )
    .plays(&["A:S success"]);
}

#[test]
fn a_switch_halts_the_case_that_no_longer_holds() {
    let mut stage = stage(
        "<Switch2 variable='{x}' case_1='1' case_2='gate'><A/><B/><C/></Switch2>",
        "",
        "A=R",
    );
    stage
        .plays(&["C:S success"])
        .set("x", true)
        .plays(&["A:R running"]);
    stage
        .set("x", behavior_tree::affect_core::Name::new("gate"))
        .plays(&["halt:A B:S success"]);
}

#[test]
fn a_precondition_gives_its_else_until_it_holds() {
    for (otherwise, tick) in [
        ("FAILURE", "failure"),
        ("SUCCESS", "B:S success"),
        ("SKIPPED", "B:S success"),
        ("RUNNING", "running"),
    ] {
        let mut stage = stage(
            &format!(
                "<Sequence><Precondition if='x == 1' else='{otherwise}' _post='y := 1'><A/></Precondition><B/></Sequence>"
            ),
            "",
            "A=RS",
        );
        stage.plays(&[tick]).set("x", 1).plays(&["A:R running"]);
        stage.set("x", 0).plays(&["+A:S B:S success"]);
    }
}

#[test]
fn our_own_nodes_take_defaults_and_can_declare_an_emotion() {
    let model = "<TreeNodesModel><Decorator ID='Estimate'><input_port name='risk' default='0.9'/></Decorator></TreeNodesModel>";
    let tree = stage(
        "<Estimate risk='' plan='' min_seconds=''><A/></Estimate>",
        model,
        "",
    )
    .tree;
    assert_eq!(tree.nodes()[0].estimate().risk(), 0.9);
    assert!(
        load(&file("<Feel emotion='hunger' above='0.5'/>"))
            .unwrap_err()
            .contains(r#"declare="true""#)
    );
    assert!(load(&file("<Feel emotion='hunger' above='0.5' declare='true'/>")).is_ok());
}

#[test]
fn xml_that_is_not_well_formed_is_told_what_to_write() {
    for (nodes, advice) in [
        ("<A x='cats & dogs'/>", "`&amp;`"),
        ("<A _skipIf='a && b'/>", "`&amp;&amp;`"),
        ("<A _skipIf='a < b'/>", "`&lt;`"),
        ("<!-- ---- --><A/>", "cannot hold `--`"),
    ] {
        let error = load(&file(nodes)).unwrap_err();
        assert!(
            error.starts_with("t.xml:2") && error.contains(advice),
            "{error}"
        );
    }
}

#[test]
fn subtrees_and_odd_text_survive_being_written() {
    let spec = crate::stage::spec(
        r#"emotions = ["hunger"]
        root.sequence = [{ subtree = "eat", args = { what = "<fish> & \"chips\"\n" } }, { subtree = "eat", private = true }]
        subtrees.eat = { params = { what = "bread" }, when = "hunger < 0.5", do = { action = "eat up", args = { food = "{what}" } } }"#,
    );
    let text = xml::write(&spec, &Vocabulary::default(), &race()).unwrap();
    assert_eq!(
        summaries(&load(&text).unwrap()),
        summaries(&crate::stage::compile(&spec))
    );
    assert!(
        text.contains(r#"<ScriptCondition code="feel(hunger) &lt; 0.5"/>"#),
        "{text}"
    );
}

#[test]
fn what_xml_cannot_hold_is_refused_by_name() {
    let spec = crate::stage::spec(
        r#"blackboard.x = 1
        root.sequence = [{ action = "a", args = { to = [1, 2], code = "12", name = "x" } }, { action = "Script" }, { wait = 0.0001 }]"#,
    );
    let problems = xml::write(&spec, &Vocabulary::default(), &race()).unwrap_err();
    let paths: Vec<_> = problems
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    assert_eq!(
        paths,
        [
            "blackboard",
            "root.sequence[0].args.to",
            "root.sequence[0].args.code",
            "root.sequence[0].args.name",
            "root.sequence[1]",
            "root.sequence[2].wait"
        ]
    );
}
