extends "case.gd"
## The simulation by itself, stepped by hand.

const OTTO := 0
const BELL := 1
const THIEF := 0
const ALDO := 1


func test_heist_reaches_the_digest_of_run() -> void:
	var simulation := play(HEIST, {"trace_seconds": 10})
	for who: int in simulation.members():
		embody(simulation, Node2D.new(), {"id": who})
	while not simulation.is_over():
		await get_tree().physics_frame
	same(simulation.digest(), OS.get_environment("HEIST_DIGEST"))


func test_cues_are_signals_and_why_is_answered() -> void:
	var simulation := play(HEIST, {"trace_seconds": 30})
	var said := record(simulation.said)
	var moods := record(simulation.mood_changed)
	var events := record(simulation.happened)
	var missed := record(simulation.missed)
	var noticed := record(simulation.noticed)
	simulation.step(6)
	same(said, [[ALDO, "Who's there?"]])
	same(moods, [[ALDO, "calm", "suspicious"]])
	same(events[0][0], "crunch")
	check("odd sound" in simulation.why(ALDO), simulation.why(ALDO))
	simulation.step(70)
	check([simulation.members("Berta")[0], 3] in missed)
	check([THIEF, simulation.members("Berta")[0]] in noticed)


func test_a_restored_game_goes_on_as_the_unbroken_one() -> void:
	var first := play(HEIST)
	first.step(20.05)
	var second := play(HEIST, {"seed": 7, "spawns_cast": false, "trace_seconds": 30})
	same(second.restore(first.save()), OK)
	first.step(60)
	second.step(60)
	same(second.digest(), first.digest())
	check("theft" in second.why(ALDO), second.why(ALDO))
	second.restore(first.save().slice(0, 100))
	refused(second, "no save, or a damaged one")
	same(second.digest(), first.digest())


func test_a_newcomer_feels_and_is_removed() -> void:
	var simulation := play(YARD)
	var crossed := record(simulation.emotion_crossed)
	simulation.watch("anger", 0.1)
	var who := simulation.spawn("Otto", Vector2(80, 48))
	same(simulation.members("Otto"), PackedInt64Array([OTTO, who]))
	simulation.emit_event("slap", OTTO, who)
	simulation.step(0.1)
	check(simulation.level(who, "anger") > 0.1 and simulation.relation(who, OTTO) < 0)
	check(crossed.any(func(args: Array) -> bool: return args[0] == who and args[1] == "anger" and args[3]))
	simulation.forget(OTTO)
	same(simulation.relation(who, OTTO), 0.0)
	same(simulation.despawn(who), OK)
	check(not simulation.is_present(who))
	check(simulation.spawn("Otto", Vector2(80, 48)) > who, "an id was given twice")


func test_a_handler_can_finish_an_action_that_was_taken_over() -> void:
	var simulation := play(YARD)
	simulation.take_over_action("ring")
	simulation.set_condition(OTTO, "is_called", true)
	simulation.action_started.connect(
		func(who: int, command: int, action: String, target: int, args: Dictionary) -> void:
			same([who, action, target, args.duration], [OTTO, "ring", -1, 2.0])
			simulation.finish(command)
	)
	simulation.step(0.2)
	same(simulation.stat(OTTO, "rung"), 1.0)


func test_a_command_starts_again_after_a_restore_and_is_halted_once() -> void:
	var simulation := play(YARD)
	var started := record(simulation.action_started)
	var halted := record(simulation.halted)
	simulation.take_over_action("ring")
	simulation.set_condition(OTTO, "is_called", true)
	simulation.step(0.2)
	simulation.restore(simulation.save())
	simulation.set_condition(OTTO, "is_called", null)
	simulation.step(1.2)
	same(started, [started[0], started[0]])
	same(halted, [[OTTO, started[0][1]]])
	simulation.finish(started[0][1])
	refused(simulation, "is not under way")


func test_a_controlled_character_acts_again_once_released() -> void:
	var simulation := play(YARD)
	simulation.set_condition(OTTO, "is_called", true)
	simulation.take_control(OTTO)
	simulation.step(1)
	same(simulation.doing(OTTO), PackedStringArray())
	simulation.release(OTTO)
	simulation.step(1)
	same(simulation.doing(OTTO), PackedStringArray(["ring"]))


func test_a_guard_grows_aware_of_whom_it_faces() -> void:
	var simulation := play(HEIST)
	var behind: Vector2 = simulation.place(ALDO) + Vector2(-96, 0)
	simulation.take_control(THIEF)
	simulation.take_control(ALDO)
	simulation.set_place(THIEF, behind)
	simulation.step(1)
	same([simulation.facing(ALDO), simulation.awareness(ALDO, THIEF)], [Vector2.RIGHT, 0.0])
	simulation.set_facing(ALDO, Vector2(-5, 0))
	simulation.step(1)
	check(simulation.awareness(ALDO, THIEF) > 0)
	same(simulation.cost(ALDO, behind), 1.0)


func test_a_handler_that_restores_hears_no_more_of_the_old_game() -> void:
	var simulation := play(HEIST)
	var save := simulation.save()
	var digest := simulation.digest()
	var said := record(simulation.said)
	simulation.happened.connect(func(..._args: Array) -> void: simulation.restore(save))
	simulation.step(6)
	same([said, simulation.digest()], [[], digest])


func test_an_order_is_refused_in_words_for_the_player() -> void:
	var simulation := play(YARD)
	var obeyed := record(simulation.obeyed)
	same(simulation.order(OTTO, "boast"), FAILED)
	same(simulation.last_error, "You have rung nothing yet.")
	simulation.set_stat(OTTO, "rung", 1)
	simulation.order(OTTO, "boast")
	simulation.step(2)
	same(obeyed, [[OTTO, true]])


func test_an_ending_is_told_by_name() -> void:
	var simulation := play(YARD)
	same(simulation.ending(), "")
	simulation.set_stat(OTTO, "rung", 5)
	simulation.step(1)
	same([simulation.is_over(), simulation.ending()], [true, "deaf"])


func test_a_gate_cuts_a_route_short() -> void:
	var simulation := play(YARD)
	var gates := record(simulation.gate_changed)
	var bell: Vector2 = simulation.place(BELL)
	same(simulation.route(OTTO, bell)[-1], bell)
	simulation.set_gate("door", true)
	simulation.step(0)
	same(gates, [["door", true]])
	same(simulation.solid_cells(), simulation.zone_cells("door"))
	check(simulation.route(OTTO, bell)[-1].x < 7 * simulation.cell_size)


func test_only_those_in_focus_act_at_once() -> void:
	var simulation := play(HEIST)
	same(simulation.set_focus([simulation.place(THIEF)], 0, 600), OK)
	same(simulation.set_budget(2), OK)
	simulation.step(1)
	check(simulation.doing(ALDO).is_empty())
	simulation.set_focus([], INF, 0)
	simulation.step(2)
	check(not simulation.doing(ALDO).is_empty())


func test_bad_calls_say_why_and_change_nothing() -> void:
	var simulation := play(YARD)
	var digest := simulation.digest()
	var calls: Dictionary[String, Callable] = {
		"there is no actor 9": simulation.mood.bind(9),
		"there is no actor -4": simulation.despawn.bind(-4),
		"did you mean `Otto`": simulation.spawn.bind("Oto", Vector2.ZERO),
		"did you mean `slap`": simulation.emit_event.bind("slapp"),
		"unknown emotion `angre`": simulation.level.bind(OTTO, "angre"),
		"expected a Vector2": simulation.set_place.bind(OTTO, Vector3.ONE),
		"NaN": simulation.set_place.bind(OTTO, Vector2(NAN, 0)),
		"no direction": simulation.set_facing.bind(OTTO, Vector2.ZERO),
		"expected true, false or null": simulation.set_condition.bind(OTTO, "is_called", "yes"),
		"cannot take -1 seconds": simulation.step.bind(-1),
		"`trace_seconds`": simulation.why.bind(OTTO),
		"started already": simulation.start,
	}
	for words: String in calls:
		calls[words].call()
		refused(simulation, words)
	same(simulation.digest(), digest)
	refused(play(YARD, {"cell_size": 0}), "`cell_size` is 0")
