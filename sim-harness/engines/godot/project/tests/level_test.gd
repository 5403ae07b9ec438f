extends "case.gd"
## Sight by the engine's rays, and walking by its navigation.

const OTTO := 0
const BELL := 1
## In cells: the yard, but for a notch that lies between Otto and his post.
const GROUND: PackedVector2Array = [
	Vector2(0, 0), Vector2(3, 0), Vector2(3, 3), Vector2(4, 3), Vector2(4, 0), Vector2(7, 0), Vector2(7, 5), Vector2(0, 5)
]


func test_a_2d_collider_blocks_sight_only_on_the_masked_layers() -> void:
	var simulation := play(YARD, {"sight_mask": 2})
	var wall := _add_pillar(Vector2(112, 48))
	await wait(0.1)
	check(simulation.sees(OTTO, simulation.place(BELL)))
	wall.collision_layer = 2
	await wait(0.1)
	check(not simulation.sees(OTTO, simulation.place(BELL)))


func test_a_3d_collider_blocks_sight_only_at_eye_height() -> void:
	var simulation := play(YARD, {"is_3d": true, "cell_size": 1, "sight_mask": 1})
	var wall := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	wall.position = Vector3(3.5, 0.4, 1.5)
	wall.add_child(collider)
	add_child(wall)
	await wait(0.1)
	check(simulation.sees(OTTO, simulation.place(BELL)))
	wall.position.y = 1.5
	await wait(0.1)
	check(not simulation.sees(OTTO, simulation.place(BELL)))


func test_under_rays_the_map_still_stops_sound() -> void:
	var simulation := play(YARD, {"sight_mask": 1})
	var far := Vector2(304, 48)
	_add_pillar(far - Vector2(32, 0))
	await wait(0.1)
	var open := simulation.save()
	simulation.set_gate("door", true)
	simulation.emit_event_at("crash", far)
	same(simulation.level(OTTO, "distress"), 0.0)
	simulation.restore(open)
	simulation.emit_event_at("crash", far)
	check(simulation.level(OTTO, "distress") > 0)


func test_a_2d_agent_walks_round_what_only_the_engine_knows() -> void:
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(Transform2D().scaled(Vector2(32, 32)) * GROUND)
	var region := NavigationRegion2D.new()
	var mesh := NavigationPolygon.new()
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	region.navigation_polygon = mesh
	add_child(region)
	var agent := NavigationAgent2D.new()
	agent.path_desired_distance = 2
	await _walk_round(play(YARD, {"game_walks": true}), Node2D.new(), agent, Vector2(304, 48))


func test_a_3d_agent_walks_round_what_only_the_engine_knows() -> void:
	var mesh := NavigationMesh.new()
	mesh.vertices = Array(GROUND).map(func(corner: Vector2) -> Vector3: return Vector3(corner.x, 0, corner.y))
	var corners := Geometry2D.triangulate_polygon(GROUND)
	for first: int in range(0, corners.size(), 3):
		mesh.add_polygon(corners.slice(first, first + 3))
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	var agent := NavigationAgent3D.new()
	agent.path_desired_distance = 0.1
	agent.target_desired_distance = 0.1
	var simulation := play(YARD, {"game_walks": true, "is_3d": true, "cell_size": 1})
	await _walk_round(simulation, Node3D.new(), agent, Vector3(9.5, 0, 1.5))


func test_a_walk_fails_where_there_is_no_navigation_mesh() -> void:
	var simulation := play(YARD, {"game_walks": true})
	var body := Node2D.new()
	body.add_child(NavigationAgent2D.new())
	var otto := embody(simulation, body, {"id": OTTO, "agent": body.get_child(0)})
	var walks := record(otto.walk_started)
	var obeyed := record(otto.obeyed)
	simulation.order(OTTO, "march")
	await wait(2)
	same(walks[0].slice(1), ["march", Vector2(176, 48), 64.0])
	same(obeyed, [[false]])


func _add_pillar(at: Vector2) -> StaticBody2D:
	var wall := StaticBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	wall.position = at
	wall.add_child(collider)
	add_child(wall)
	return wall


func _walk_round(simulation: AffectSimulation, body: Node, agent: Node, off_the_mesh: Variant) -> void:
	body.add_child(agent)
	var obeyed := record(embody(simulation, body, {"id": OTTO, "agent": agent}).obeyed)
	var rows: Array[float] = []
	var note_row := func(_waypoint: Dictionary) -> void:
		rows.append(simulation.place(OTTO)[2 if simulation.is_3d else 1] / simulation.cell_size)
	agent.connect("waypoint_reached", note_row)
	simulation.order(OTTO, "march")
	await wait(6)
	same(obeyed, [[true]])
	check(rows.max() > 2.8, "it went through the notch: %s" % [rows])
	simulation.order_at(OTTO, "march", off_the_mesh)
	await wait(4)
	same(obeyed, [[true], [false]])
