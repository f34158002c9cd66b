#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

static bool seen[50][50][32];
static int item_bit[50][50];

int main() {
    int cols, rows, items = 0;
    std::cin >> cols >> rows;
    std::vector<std::string> house(rows);
    std::queue<std::array<int, 4>> queue;
    for (int row = 0; row < rows; row++) {
        std::cin >> house[row];
        for (int col = 0; col < cols; col++) {
            if (house[row][col] == 'X') item_bit[row][col] = 1 << items++;
            if (house[row][col] == 'S') queue.push({row, col, 0, 0});
        }
    }
    const int moves[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (; !queue.empty(); queue.pop()) {
        auto [row, col, held, steps] = queue.front();
        if (house[row][col] == 'E' && held == (1 << items) - 1) {
            std::cout << steps << '\n';
            return 0;
        }
        for (auto [down, right] : moves) {
            int r = row + down, c = col + right;
            if (r < 0 || c < 0 || r >= rows || c >= cols || house[r][c] == '#') continue;
            int now_held = held | item_bit[r][c];
            if (seen[r][c][now_held]) continue;
            seen[r][c][now_held] = true;
            queue.push({r, c, now_held, steps + 1});
        }
    }
}
