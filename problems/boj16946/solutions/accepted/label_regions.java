// Labels the regions once, then adds up the different ones round each wall.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        String[] header = input.readLine().split(" ");
        int rows = Integer.parseInt(header[0]), cols = Integer.parseInt(header[1]);
        int stride = cols + 1;
        char[] map = new char[(rows + 2) * stride];
        for (int row = 1; row <= rows; row++) input.readLine().getChars(0, cols, map, row * stride);

        // A region's label is its first cell. Walls and the border keep label 0, of size 0.
        int[] moves = {stride, 1, -stride, -1};
        int[] labels = new int[map.length], sizes = new int[map.length];
        int[] queue = new int[map.length];
        for (int origin = 0; origin < map.length; origin++) {
            if (map[origin] != '0' || labels[origin] != 0) continue;
            labels[origin] = queue[0] = origin;
            sizes[origin] = 1;
            for (int head = 0; head < sizes[origin]; head++) {
                for (int move : moves) {
                    int next = queue[head] + move;
                    if (map[next] != '0' || labels[next] != 0) continue;
                    labels[next] = origin;
                    queue[sizes[origin]++] = next;
                }
            }
        }

        int[] countedFor = new int[map.length];
        StringBuilder output = new StringBuilder();
        for (int cell = stride; cell < (rows + 1) * stride; cell++) {
            if (map[cell] != '1') {
                output.append(map[cell] == '0' ? '0' : '\n');
                continue;
            }
            int size = 1;
            for (int move : moves) {
                int label = labels[cell + move];
                if (countedFor[label] != cell) size += sizes[label];
                countedFor[label] = cell;
            }
            output.append(size % 10);
        }
        System.out.print(output);
    }
}
