# Breadth-first search with one frontier for routes that have broken their wall and one for the
# rest.

import sys

OPEN, WALL = b"01"


def shortest_route(rows, cols, lines):
    stride = cols + 1
    border = b"#" * stride
    # Each search overwrites the cells that it has seen in its own copy of the map.
    unseen_before = bytearray(border + b"#".join(lines) + b"#" + border)
    unseen_after = unseen_before[:]
    goal = rows * stride + cols - 1
    unseen_before[stride] = unseen_after[stride] = 0

    before, after, length = [stride], [], 1
    while unseen_after[goal]:
        if not before and not after:
            return -1
        next_before, next_after = [], []
        for here in before:
            for cell in here - stride, here - 1, here + 1, here + stride:
                if unseen_before[cell] == OPEN:
                    next_before.append(cell)
                elif unseen_before[cell] == WALL:
                    next_after.append(cell)
                unseen_before[cell] = unseen_after[cell] = 0
        for here in after:
            for cell in here - stride, here - 1, here + 1, here + stride:
                if unseen_after[cell] == OPEN:
                    unseen_after[cell] = 0
                    next_after.append(cell)
        before, after, length = next_before, next_after, length + 1
    return length


tokens = sys.stdin.buffer.read().split()
print(shortest_route(int(tokens[0]), int(tokens[1]), tokens[2:]))
