extends Node2D
## Shows a guard: its mood, what it says and what it sees. Its navigation agent does the walking.

const MOOD_COLORS: Dictionary[String, Color] = {
	"calm": Color("7fb4e8"), "suspicious": Color("f2c94c"), "alarmed": Color("f2635c")
}
const RAYS := 120

var _view: PackedVector2Array
var _speech := ""

@onready var character: AffectCharacter = $Character
@onready var _simulation := character.simulation


func _ready() -> void:
	character.said.connect(_say)


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % 3 == 0:
		_view = _outline_of_view()
		queue_redraw()


func _draw() -> void:
	var color: Color = MOOD_COLORS.get(_simulation.mood(character.id), Color.WHITE)
	for i: int in _view.size():
		draw_primitive([Vector2.ZERO, _view[i - 1], _view[i]], [Color(color, 0.3), Color(color, 0.08), Color(color, 0.08)], [])
	draw_circle(Vector2.ZERO, 11, color, true, -1, true)
	_write(name, 26, 13, color)
	_write(_speech, -18, 16, Color.WHITE)


## Asks the simulation how far it sees each way, so that the picture cannot disagree with the scenario.
func _outline_of_view() -> PackedVector2Array:
	var outline: PackedVector2Array
	var facing: Vector2 = _simulation.facing(character.id)
	var eye: Vector2 = _simulation.place(character.id)
	for ray: int in RAYS:
		var reach := Vector2.ZERO
		var stride := facing.rotated(TAU * (ray + 0.5) / RAYS) * 256
		if _simulation.sees(character.id, eye + stride / 16):
			while stride.length() > 2:
				if _simulation.sees(character.id, eye + reach + stride):
					reach += stride
				stride /= 2
		outline.append(reach)
	return outline


func _say(text: String) -> void:
	_speech = text
	create_tween().tween_callback(func() -> void: _speech = "").set_delay(3)


func _write(text: String, y: float, size: int, color: Color) -> void:
	draw_string(ThemeDB.fallback_font, Vector2(-150, y), text, HORIZONTAL_ALIGNMENT_CENTER, 300, size, color)
