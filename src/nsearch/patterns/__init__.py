"""Pattern databases: building them, looking them up and storing them."""
