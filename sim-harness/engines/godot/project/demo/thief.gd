extends CharacterBody2D
## The player. The simulation reads where she is, and so hears her on the gravel unless she creeps.

## Cells a second.
const RUN := 3.0
const CREEP := 0.7

@onready var character: AffectCharacter = $Character


func _physics_process(_delta: float) -> void:
	var speed := CREEP if Input.is_key_pressed(KEY_SHIFT) else RUN
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * speed * character.simulation.cell_size
	move_and_slide()


func _draw() -> void:
	var color := Color("c792ea")
	draw_circle(Vector2.ZERO, 10, color, true, -1, true)
	draw_string(ThemeDB.fallback_font, Vector2(-50, 25), "You", HORIZONTAL_ALIGNMENT_CENTER, 100, 13, color)
