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
    let errors = load(&file("<Pipeline hz='1'>\n<Sequnce><a/></Sequnce>\n<b _skipIf='x' _while=''/>\n<Script code='x:=1'/>\n<Inverter speed='1'><c/></Inverter></Pipeline>")).unwrap_err();
    assert_eq!(
        errors.lines().collect::<Vec<_>>(),
        [
            "t.xml:2: unknown parent node `Pipeline`; the game would have to add it as a custom node",
            "t.xml:3: unknown parent node `Sequnce`; did you mean `Sequence`?",
            "t.xml:4: `_skipIf` on `b` is not supported: scripts cannot be run; use a condition or an action",
            "t.xml:5: `Script` is not supported; use a condition or an action of the game's own",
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
