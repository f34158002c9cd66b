# One search from the robot and from each dirty cell, then memoised recursion over subsets.

import sys
from functools import lru_cache


def distances(floor, origin):
    moves = {origin: 0}
    queue = [origin]
    for row, col in queue:
        for cell in (row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1):
            if cell in floor and cell not in moves:
                moves[cell] = moves[row, col] + 1
                queue.append(cell)
    return moves


def fewest_moves(lines):
    floor = {
        (row, col): mark
        for row, line in enumerate(lines)
        for col, mark in enumerate(line)
        if mark != "x"
    }
    [robot], dirt = ([cell for cell in floor if floor[cell] == mark] for mark in "o*")
    moves = {origin: distances(floor, origin) for origin in [robot, *dirt]}
    if any(cell not in moves[robot] for cell in dirt):
        return -1

    @lru_cache(maxsize=None)
    def finish(here, left):
        return min((moves[here][cell] + finish(cell, left - {cell}) for cell in left), default=0)

    return finish(robot, frozenset(dirt))


def main():
    tokens = iter(sys.stdin.read().split())
    while next(tokens) != "0":
        height = int(next(tokens))
        print(fewest_moves([next(tokens) for _ in range(height)]))


main()
