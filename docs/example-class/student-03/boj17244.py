import sys
from itertools import permutations


def distances(floor, origin):
    steps = {origin: 0}
    queue = [origin]
    for row, col in queue:
        for cell in (row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1):
            if cell in floor and cell not in steps:
                steps[cell] = steps[row, col] + 1
                queue.append(cell)
    return steps


def main():
    floor = {
        (row, col): mark
        for row, line in enumerate(sys.stdin.read().split()[2:])
        for col, mark in enumerate(line)
        if mark != "#"
    }
    [start], [door], items = ([cell for cell in floor if floor[cell] == mark] for mark in "SEX")
    steps = {origin: distances(floor, origin) for origin in [start, *items]}
    routes = ([start, *order, door] for order in permutations(items))
    print(min(sum(steps[a][b] for a, b in zip(route, route[1:])) for route in routes))


main()
