extends Node2D
## The scenario `heist`, with the player as the thief: her orders, the ending, and the answer to "why?".

## The guard whose reasons are shown, as a place in `@guards`. After the last comes none.
var _shown := -1

@onready var _simulation: AffectSimulation = $Simulation
@onready var _thief: AffectCharacter = $Thief/Character
@onready var _jewel: AffectCharacter = $Jewel/Character
@onready var _goal: Label = $Goal
@onready var _why: RichTextLabel = $Why
@onready var _choice: RichTextLabel = $Choice


func _ready() -> void:
	_jewel.left.connect(_on_jewel_left)
	_thief.left.connect(_on_thief_left)


func _physics_process(_delta: float) -> void:
	if not _simulation.is_present(_thief.id) or not _simulation.doing(_thief.id).is_empty():
		return
	if _simulation.is_present(_jewel.id):
		if _is_at("pedestal"):
			_simulation.order(_thief.id, "steal")
			_goal.text = "Stay by the pedestal while you lift the jewel."
	elif _is_at("window"):
		_simulation.order(_thief.id, "escape")


func _process(_delta: float) -> void:
	var why := "" if _shown < 0 else _simulation.why(_simulation.members("@guards")[_shown])
	# One column is too short for it.
	_why.text = why.get_slice("\n\nChoice", 0)
	_choice.text = why.trim_prefix(_why.text).strip_edges()


func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or key.echo:
		return
	if key.keycode == KEY_TAB:
		_shown = wrapi(_shown + 1, -1, _simulation.members("@guards").size())
	elif key.keycode == KEY_R:
		get_tree().reload_current_scene()


func _is_at(zone: String) -> bool:
	var place: Vector2 = _simulation.place(_thief.id)
	return Vector2i(place / _simulation.cell_size) in _simulation.zone_cells(zone)


func _on_jewel_left() -> void:
	$Jewel.hide()
	_goal.text = "You have it. Now get to the window."


func _on_thief_left() -> void:
	$Thief.hide()
	var has_escaped := _is_at("window") and _simulation.stat(_thief.id, "loot") > 0
	_goal.text = "You are away with the jewel!" if has_escaped else "Caught!"
