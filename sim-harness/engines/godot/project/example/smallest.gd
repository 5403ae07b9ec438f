extends Node2D

var simulation := AffectSimulation.new()


func _ready() -> void:
	simulation.scenario = "res://scenarios/heist/scenario.toml"
	simulation.trace_seconds = 30
	simulation.said.connect(_on_said)
	add_child(simulation)
	for who: int in simulation.members():
		var body := Polygon2D.new()
		body.polygon = [Vector2(0, -12), Vector2(12, 0), Vector2(0, 12), Vector2(-12, 0)]
		var character := AffectCharacter.new()
		character.simulation = simulation
		character.id = who
		character.mood_changed.connect(_on_mood_changed.bind(body))
		character.left.connect(body.queue_free)
		body.add_child(character)
		add_child(body)


func _on_said(who: int, text: String) -> void:
	print("%s: %s" % [simulation.name_of(who), text])
	print(simulation.why(who))


func _on_mood_changed(_from: String, to: String, body: Polygon2D) -> void:
	body.color = Color.WHITE if to == "calm" else Color.RED
