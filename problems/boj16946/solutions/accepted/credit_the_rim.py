# Floods each region once, and adds its size to every wall on its rim.

import sys

OPEN, WALL = b"01"


def main():
    _, cols, *lines = sys.stdin.buffer.read().split()
    stride = int(cols) + 1
    border = b"\n" * stride
    cells = bytearray(border + b"\n".join(lines) + b"\n" + border)
    output = cells[:]
    origin = cells.find(OPEN)
    while origin >= 0:
        cells[origin] = 0
        region, rim = [origin], set()
        for here in region:
            for cell in here - stride, here - 1, here + 1, here + stride:
                if cells[cell] == OPEN:
                    cells[cell] = 0
                    region.append(cell)
                elif cells[cell] == WALL:
                    rim.add(cell)
        for wall in rim:
            output[wall] = OPEN + (output[wall] - OPEN + len(region)) % 10
        origin = cells.find(OPEN, origin)
    sys.stdout.buffer.write(output[stride:-stride])


main()
