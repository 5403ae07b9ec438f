extends NavigationRegion2D
## The house, built from the scenario's map: its picture, its colliders and its navigation mesh.

const BLOCKS_WALKING := 1
const BLOCKS_SIGHT := 2
const ZONE_COLORS: Dictionary[String, Color] = {
	"gravel": Color("5c5546"), "pedestal": Color("4d5066"), "window": Color("3f7fa8")
}

@export var simulation: AffectSimulation


func _ready() -> void:
	_add_colliders(simulation.solid_cells(), BLOCKS_WALKING)
	_add_colliders(simulation.opaque_cells(), BLOCKS_SIGHT)
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(_outline(_bounds()))
	for cell: Vector2i in simulation.solid_cells():
		geometry.add_obstruction_outline(_outline(_square(cell)))
	var mesh := NavigationPolygon.new()
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	navigation_polygon = mesh


func _draw() -> void:
	draw_rect(_bounds(), Color("232733"))
	for cell: Vector2i in simulation.opaque_cells():
		draw_circle(_square(cell).get_center(), simulation.cell_size * 0.55, Color("2f5d43"), true, -1, true)
	for cell: Vector2i in simulation.solid_cells():
		draw_rect(_square(cell).grow(2), Color("565e75"))
	for zone: String in ZONE_COLORS:
		var cells := simulation.zone_cells(zone)
		for cell: Vector2i in cells:
			draw_rect(_square(cell).grow(-1), ZONE_COLORS[zone])
		var below := _square(cells[-1]).end + Vector2(-simulation.cell_size / 2 - 50, 14)
		draw_string(ThemeDB.fallback_font, below, zone, HORIZONTAL_ALIGNMENT_CENTER, 100, 12, Color("c3c9da"))


func _square(cell: Vector2i) -> Rect2:
	return Rect2(cell * simulation.cell_size, Vector2.ONE * simulation.cell_size)


func _bounds() -> Rect2:
	return Rect2(Vector2.ZERO, simulation.map_size() * simulation.cell_size)


func _outline(area: Rect2) -> PackedVector2Array:
	return [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]


func _add_colliders(cells: Array[Vector2i], layer: int) -> void:
	var body := StaticBody2D.new()
	body.collision_layer = layer
	for cell: Vector2i in cells:
		var collider := CollisionPolygon2D.new()
		collider.polygon = _outline(_square(cell))
		body.add_child(collider)
	add_child(body)
