# Labels the rooms by flooding, then tries every pair of neighbouring cells in different rooms.

import sys


def main():
    cols, _, *walls = map(int, sys.stdin.read().split())
    room_of, sizes = {}, []
    for origin in range(len(walls)):
        if origin in room_of:
            continue
        room_of[origin] = len(sizes)
        room = [origin]
        for cell in room:
            for wall, step in (1, -1), (2, -cols), (4, 1), (8, cols):
                if not walls[cell] & wall and cell + step not in room_of:
                    room_of[cell + step] = len(sizes)
                    room.append(cell + step)
        sizes.append(len(room))

    pairs = [(cell, cell - 1) for cell in room_of if cell % cols > 0]
    pairs += [(cell, cell - cols) for cell in room_of if cell >= cols]
    joined = max(sizes[room_of[a]] + sizes[room_of[b]] for a, b in pairs if room_of[a] != room_of[b])
    print(len(sizes), max(sizes), joined, sep="\n")


main()
