// Breadth-first search that enters a cell again only with fewer walls broken, and waits at night
// beside a wall.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Arrays;

class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        String[] header = input.readLine().split(" ");
        int rows = Integer.parseInt(header[0]), cols = Integer.parseInt(header[1]);
        int maxBreaks = Integer.parseInt(header[2]);

        // The border keeps a record of zero walls, which no route can beat.
        int stride = cols + 1, goal = rows * stride + cols - 1;
        char[] map = new char[(rows + 2) * stride];
        byte[] fewest = new byte[map.length];
        for (int row = 1; row <= rows; row++) {
            input.readLine().getChars(0, cols, map, row * stride);
            Arrays.fill(fewest, row * stride, row * stride + cols, (byte) (maxBreaks + 1));
        }

        int[] moves = {stride, 1, -stride, -1};
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {stride, 0, 1});
        fewest[stride] = 0;
        while (!queue.isEmpty()) {
            int[] state = queue.remove();
            int cell = state[0], broken = state[1], length = state[2];
            if (cell == goal) {
                System.out.println(length);
                return;
            }
            boolean waits = false;
            for (int move : moves) {
                int next = cell + move, nowBroken = broken + (map[next] == '1' ? 1 : 0);
                if (nowBroken >= fewest[next]) continue;
                if (nowBroken > broken && length % 2 == 0) {
                    waits = true;
                    continue;
                }
                fewest[next] = (byte) nowBroken;
                queue.add(new int[] {next, nowBroken, length + 1});
            }
            if (waits) queue.add(new int[] {cell, broken, length + 1});
        }
        System.out.println(-1);
    }
}
