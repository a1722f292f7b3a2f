tween_add_script_tests(stdlib test_stdlib.py test_interruptions.py)
