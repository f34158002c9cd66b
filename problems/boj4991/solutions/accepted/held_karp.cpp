// One search from the robot and from each dirty cell, then dynamic programming over subsets.

#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

using Table = std::vector<std::vector<int>>;
using Cell = std::pair<int, int>;
constexpr int FAR = 1'000'000;

static Table distances(const std::vector<std::string>& room, Cell origin) {
    const int rows = room.size(), cols = room[0].size();
    Table moves(rows, std::vector<int>(cols, FAR));
    moves[origin.first][origin.second] = 0;
    std::queue<Cell> queue;
    for (queue.push(origin); !queue.empty(); queue.pop()) {
        auto [row, col] = queue.front();
        for (auto [r, c] : {Cell{row + 1, col}, {row, col + 1}, {row - 1, col}, {row, col - 1}}) {
            if (r < 0 || c < 0 || r >= rows || c >= cols) continue;
            if (room[r][c] == 'x' || moves[r][c] != FAR) continue;
            moves[r][c] = moves[row][col] + 1;
            queue.push({r, c});
        }
    }
    return moves;
}

int main() {
    for (int cols, rows; std::cin >> cols >> rows && cols != 0;) {
        std::vector<std::string> room(rows);
        std::vector<Cell> stops(1);
        for (int row = 0; row < rows; row++) {
            std::cin >> room[row];
            for (int col = 0; col < cols; col++) {
                if (room[row][col] == 'o') stops[0] = {row, col};
                if (room[row][col] == '*') stops.push_back({row, col});
            }
        }
        std::vector<Table> from;
        for (Cell stop : stops) from.push_back(distances(room, stop));

        const int count = stops.size();
        Table best(1 << count, std::vector<int>(count, FAR));
        best[1][0] = 0;
        for (int visited = 1; visited < 1 << count; visited++) {
            for (int last = 0; last < count; last++) {
                for (int next = 0; next < count; next++) {
                    if (visited >> next & 1) continue;
                    auto [row, col] = stops[next];
                    int& record = best[visited | 1 << next][next];
                    record = std::min(record, best[visited][last] + from[last][row][col]);
                }
            }
        }
        int answer = *std::min_element(best.back().begin(), best.back().end());
        std::cout << (answer == FAR ? -1 : answer) << '\n';
    }
}
