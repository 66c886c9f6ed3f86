def is_jitted(function):
    return hasattr(function, "py_func")
def offer(request):
    return None
