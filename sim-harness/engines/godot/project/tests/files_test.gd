extends "case.gd"
## Reading a scenario's files through Godot.


func test_a_bad_file_gives_its_line() -> void:
	write("user://otto.toml", "extends = 'stock:person'\n\npersonality.opennes = 0.4\n")
	var yard := FileAccess.get_file_as_string(YARD).replace('profile.extends = "stock:person"', 'profile = "otto.toml"')
	var simulation := play(write("user://bad.toml", yard))
	refused(simulation, "otto.toml:3: unknown key `opennes`; did you mean `openness`?")
	simulation.step(1)
	refused(simulation, "no scenario has started")
	refused(play("res://nowhere.toml"), "cannot read the scenario `res://nowhere.toml`")


func test_files_that_are_only_in_a_pack_are_found() -> void:
	var packer := PCKPacker.new()
	packer.pck_start("user://heist.pck")
	for file: String in DirAccess.get_files_at(HEIST.get_base_dir()):
		packer.add_file("res://packed/" + file, HEIST.get_base_dir().path_join(file))
	packer.flush()
	check(ProjectSettings.load_resource_pack("user://heist.pck"))
	same(play("res://packed/scenario.toml").digest(), play(HEIST).digest())


func test_a_reload_takes_an_edit_and_survives_a_bad_one() -> void:
	var yard := FileAccess.get_file_as_string(YARD)
	var simulation := play(write("user://yard.toml", yard))
	simulation.set_stat(0, "rung", 1)
	write("user://yard.toml", "tick = = 1")
	simulation.reload()
	refused(simulation, "yard.toml:1:")
	write("user://yard.toml", yard.replace("[stats]", "[stats]\ngold = {}"))
	same(simulation.reload(), OK)
	same([simulation.stat(0, "rung"), simulation.stat(0, "gold")], [1.0, 0.0])
