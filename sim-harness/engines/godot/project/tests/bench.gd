extends SceneTree
## Godot's half of `benches/step.rs`, which gives the scenario, the length of a step and the case.


func _initialize() -> void:
	await physics_frame
	var args := OS.get_cmdline_user_args()
	var simulation := AffectSimulation.new()
	simulation.scenario = args[0]
	root.add_child(simulation)
	if args[2] == "bodies":
		for who: int in simulation.members():
			var character := AffectCharacter.new()
			character.simulation = simulation
			character.id = who
			var body := Node2D.new()
			body.add_child(character)
			root.add_child(body)
	var steps := 0
	var start := Time.get_ticks_usec()
	while not simulation.is_over() and simulation.step(args[1].to_float()) == OK:
		steps += 1
	print("%f seconds, %s" % [(Time.get_ticks_usec() - start) / 1e6 / steps, simulation.digest()])
	quit()
