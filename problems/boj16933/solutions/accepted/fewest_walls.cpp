// Breadth-first search that enters a cell again only with fewer walls broken, and waits at night
// beside a wall.

#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct State {
    int row, col, broken, length;
};

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols, max_breaks;
    std::cin >> rows >> cols >> max_breaks;
    std::vector<std::string> map(rows);
    for (auto& line : map) std::cin >> line;

    std::vector<unsigned char> fewest(rows * cols, max_breaks + 1);
    fewest[0] = 0;
    const int moves[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    std::queue<State> queue;
    for (queue.push({0, 0, 0, 1}); !queue.empty(); queue.pop()) {
        const State here = queue.front();
        if (here.row == rows - 1 && here.col == cols - 1) {
            std::cout << here.length << '\n';
            return 0;
        }
        bool waits = false;
        for (auto [down, right] : moves) {
            int row = here.row + down, col = here.col + right;
            if (row < 0 || col < 0 || row >= rows || col >= cols) continue;
            int broken = here.broken + (map[row][col] == '1');
            if (broken >= fewest[row * cols + col]) continue;
            if (broken > here.broken && here.length % 2 == 0) {
                waits = true;
                continue;
            }
            fewest[row * cols + col] = broken;
            queue.push({row, col, broken, here.length + 1});
        }
        if (waits) queue.push({here.row, here.col, here.broken, here.length + 1});
    }
    std::cout << "-1\n";
}
