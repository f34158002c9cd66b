// Joins neighbouring open cells in a union-find, then adds up the different sets round each wall.

#include <iostream>
#include <set>
#include <string>
#include <vector>

// A root holds minus the size of its set.
static std::vector<int> parent;

static int root(int cell) {
    return parent[cell] < 0 ? cell : parent[cell] = root(parent[cell]);
}

static void join(int a, int b) {
    a = root(a), b = root(b);
    if (a == b) return;
    if (parent[a] > parent[b]) std::swap(a, b);
    parent[a] += parent[b];
    parent[b] = a;
}

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols;
    std::cin >> rows >> cols;
    const int stride = cols + 1;
    std::string map(stride, '\n');
    for (std::string line; std::cin >> line;) map += line + '\n';
    map.append(stride, '\n');

    parent.assign(map.size(), -1);
    for (int cell = stride; cell < (rows + 1) * stride; cell++) {
        for (int next : {cell + 1, cell + stride}) {
            if (map[cell] == '0' && map[next] == '0') join(cell, next);
        }
    }
    std::string output = map.substr(stride, rows * stride);
    for (int cell = stride; cell < (rows + 1) * stride; cell++) {
        if (map[cell] != '1') continue;
        std::set<int> counted;
        int size = 1;
        for (int next : {cell - stride, cell - 1, cell + 1, cell + stride}) {
            if (map[next] == '0' && counted.insert(root(next)).second) size -= parent[root(next)];
        }
        output[cell - stride] = '0' + size % 10;
    }
    std::cout << output;
}
