extends "case.gd"
## The README's example and the demo, played as they are.

const Smallest := preload("res://example/smallest.gd")
const DEMO := preload("res://demo/heist.tscn")


func test_the_smallest_game_shows_a_guard_grow_suspicious() -> void:
	var game := Smallest.new()
	add_child(game)
	var aldo: Polygon2D = game.simulation.character(game.simulation.members("Aldo")[0]).get_parent()
	var start := aldo.position
	await wait(8)
	same(aldo.color, Color.RED)
	check(aldo.position.distance_to(start) > 32)


func test_the_player_is_heard_on_the_gravel_asks_why_and_is_caught() -> void:
	var demo := DEMO.instantiate()
	add_child(demo)
	await _hold("ui_right", 3.2)
	var tab := InputEventKey.new()
	tab.keycode = KEY_TAB
	tab.pressed = true
	get_viewport().push_input(tab)
	await wait(2)
	var why: String = demo.get_node("Why").text
	check("Aldo" in why and "odd sound" in why, why)
	await wait(15)
	same(demo.get_node("Goal").text, "Caught!")


func test_the_player_can_get_away_with_the_jewel_and_the_alarm_is_raised() -> void:
	var demo := DEMO.instantiate()
	add_child(demo)
	# Only the guards' drawing stops, which is slow in a debug build.
	demo.get_node("Aldo").set_physics_process(false)
	demo.get_node("Berta").set_physics_process(false)
	# Berta must have seen the jewel to miss it.
	await wait(31)
	var thief: Node2D = demo.get_node("Thief")
	thief.position = Vector2(26.5, 7.5) * 32
	await _hold("ui_up", 0.35)
	await wait(2)
	check(not demo.get_node("Jewel").visible)
	thief.position = Vector2(33.5, 13.5) * 32
	await _hold("ui_right", 1)
	same(demo.get_node("Goal").text, "You are away with the jewel!")
	var said := record(demo.get_node("Berta/Character").said)
	await wait(55)
	same(said, [["The jewel! The jewel is gone!"]])
	check(demo.get_node("Aldo").position.x > 18 * 32, "Aldo has not come into the house")


func _hold(action: String, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)
