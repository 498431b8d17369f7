LIMIT = 9


def double(n):
    return 2 * n
