extends SceneTree
## Runs each `test_` method of each `_test.gd` file here. A test fails by any error that it did not expect.

const Case := preload("case.gd")


func _initialize() -> void:
	await physics_frame
	var errors := Case.Errors.new()
	OS.add_logger(errors)
	var passed := 0
	var failed := 0
	for file: String in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script.can_instantiate():
			failed += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if not test.begins_with("test_"):
				continue
			var case: Case = script.new()
			case.errors = errors
			root.add_child(case)
			await case.call(test)
			case.queue_free()
			await physics_frame
			await physics_frame
			print("%s: %s ... %s" % [file, test, "ok" if errors.texts.is_empty() else "FAILED"])
			if errors.texts.is_empty():
				passed += 1
			else:
				failed += 1
				printerr("\n".join(errors.texts))
			errors.texts.clear()
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	quit(1 if failed > 0 or passed == 0 else 0)
