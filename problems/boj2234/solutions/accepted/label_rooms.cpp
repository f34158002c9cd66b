// Labels the rooms by flooding, then tries every pair of neighbouring cells in different rooms.

#include <algorithm>
#include <iostream>
#include <vector>

static int walls[50][50], room_of[50][50];

static int flood(int row, int col, int room) {
    if (room_of[row][col] != 0) return 0;
    room_of[row][col] = room;
    int size = 1;
    if (!(walls[row][col] & 1)) size += flood(row, col - 1, room);
    if (!(walls[row][col] & 2)) size += flood(row - 1, col, room);
    if (!(walls[row][col] & 4)) size += flood(row, col + 1, room);
    if (!(walls[row][col] & 8)) size += flood(row + 1, col, room);
    return size;
}

int main() {
    int cols, rows, joined = 0;
    std::cin >> cols >> rows;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) std::cin >> walls[row][col];
    }
    std::vector<int> sizes = {0};
    auto join = [&](int room, int other) {
        if (room != other) joined = std::max(joined, sizes[room] + sizes[other]);
    };
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            if (room_of[row][col] == 0) sizes.push_back(flood(row, col, sizes.size()));
            if (row > 0) join(room_of[row][col], room_of[row - 1][col]);
            if (col > 0) join(room_of[row][col], room_of[row][col - 1]);
        }
    }
    int largest = *std::max_element(sizes.begin(), sizes.end());
    std::cout << sizes.size() - 1 << '\n' << largest << '\n' << joined << '\n';
}
