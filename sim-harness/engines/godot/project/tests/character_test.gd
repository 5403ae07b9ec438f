extends "case.gd"
## Characters as nodes: joining, leaving, and who moves whom.


func test_a_node_spawns_its_character_and_takes_it_along_when_freed() -> void:
	var simulation := play(YARD, {"spawns_cast": false})
	var body := Node2D.new()
	body.position = Vector2(100, 40)
	var who := embody(simulation, body, {"kind": "Otto"}).id
	same([simulation.kind_of(who), simulation.place(who)], ["Otto", Vector2(100, 40)])
	var cart := Node2D.new()
	add_child(cart)
	body.reparent(cart)
	same(simulation.members(), PackedInt64Array([who]))
	body.free()
	same(simulation.members(), PackedInt64Array())
	same(simulation.character(who), null)


func test_a_body_follows_the_scenario_and_a_restore() -> void:
	var simulation := play(YARD, {"is_3d": true, "cell_size": 2})
	var body := Node3D.new()
	var obeyed := record(embody(simulation, body, {"id": 0}).obeyed)
	same(body.position, Vector3(3, 0, 3))
	var save := simulation.save()
	simulation.order_at(0, "march", Vector3(9, 0, 7))
	await wait(5)
	same(obeyed, [[true]])
	check(body.position.distance_to(Vector3(9, 0, 7)) < 0.01, str(body.position))
	simulation.restore(save)
	same(body.position, Vector3(3, 0, 3))


func test_a_controlled_body_leads_until_the_scenario_places_it() -> void:
	var simulation := play(YARD)
	var body := Node2D.new()
	var placed := record(embody(simulation, body, {"id": 0, "is_controlled": true}).placed)
	body.position = Vector2(70, 110)
	simulation.step(0.1)
	same(simulation.place(0), Vector2(70, 110))
	simulation.order(0, "jump")
	simulation.step(2)
	same(placed, [[Vector2(176, 48)]])
	same(body.position, Vector2(176, 48))


func test_a_handler_can_embody_whom_the_scenario_spawns_and_removes() -> void:
	var simulation := play(YARD)
	var body := Node2D.new()
	simulation.spawned.connect(func(who: int, _kind: String, _at: Vector2) -> void: embody(simulation, body, {"id": who}))
	simulation.order(0, "cast")
	simulation.step(2)
	var bell := simulation.members("bell")[1]
	same(simulation.character(bell).get_parent(), body)
	same(body.position, simulation.place(bell))
	var despawned := record(simulation.character(bell).despawned)
	simulation.order(0, "melt", bell)
	simulation.step(2)
	same(despawned, [[]])


func test_a_node_that_cannot_join_says_why() -> void:
	var simulation := play(YARD)
	embody(simulation, Node3D.new(), {"id": 0})
	refused(simulation, "its parent must be a Node2D")
	embody(simulation, Node2D.new(), {})
	refused(simulation, "set its `kind`")
	embody(simulation, Node2D.new(), {"id": 0, "agent": self})
	refused(simulation, "must be a NavigationAgent2D")
	embody(simulation, Node2D.new(), {"id": 0})
	embody(simulation, Node2D.new(), {"id": 0})
	refused(simulation, "has a node already")
