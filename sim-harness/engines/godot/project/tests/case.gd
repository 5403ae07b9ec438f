extends Node
## What every test has: checks, and ways to set a scene.

const HEIST := "res://scenarios/heist/scenario.toml"
const YARD := "res://tests/yard.toml"

var errors: Errors


## Collects what Godot reports. Otherwise a script's error would only end its test early.
class Errors extends Logger:
	var texts: PackedStringArray

	func _log_error(
		_function: String, file: String, line: int, code: String, rationale: String,
		_notifies: bool, type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		if type != ERROR_TYPE_WARNING:
			texts.append("%s:%d: %s %s" % [file, line, code, rationale])


func check(holds: bool, otherwise: String = "a check failed") -> void:
	if not holds:
		var caller: Dictionary = get_stack().filter(func(frame: Dictionary) -> bool: return "_test" in frame.source)[0]
		errors.texts.append("%s:%d: %s" % [caller.source, caller.line, otherwise])


func same(got: Variant, wanted: Variant) -> void:
	check(got == wanted, "got %s, but wanted %s" % [got, wanted])


## Checks that the latest call has given an error with these words, both to Godot's log and to the script.
func refused(simulation: AffectSimulation, words: String) -> void:
	var is_logged := not errors.texts.is_empty() and words in errors.texts[-1]
	if is_logged:
		errors.texts.remove_at(errors.texts.size() - 1)
	check(is_logged and words in simulation.last_error, "no error has `%s`: %s" % [words, simulation.last_error])


func play(scenario: String, settings: Dictionary[String, Variant] = {}) -> AffectSimulation:
	var simulation := AffectSimulation.new()
	simulation.scenario = scenario
	add_child(_with(simulation, settings))
	return simulation


func embody(simulation: AffectSimulation, body: Node, settings: Dictionary[String, Variant]) -> AffectCharacter:
	var character := AffectCharacter.new()
	character.simulation = simulation
	body.add_child(_with(character, settings))
	add_child(body)
	return character


## A list that gets the arguments of each emission from now on.
func record(emitter: Signal) -> Array[Array]:
	var emissions: Array[Array] = []
	emitter.connect(func(...args: Array) -> void: emissions.append(args))
	return emissions


func wait(seconds: float) -> void:
	for _frame: int in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


func write(path: String, text: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _with(node: Node, settings: Dictionary[String, Variant]) -> Node:
	for key: String in settings:
		check(key in node, "there is no property " + key)
		node.set(key, settings[key])
	return node
