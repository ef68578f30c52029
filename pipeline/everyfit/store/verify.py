def find_faults(p):
    return []
