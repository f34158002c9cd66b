// Breadth-first search over (cell, bitmask of items held).

import java.util.ArrayDeque;
import java.util.Scanner;

class Main {
    static final int[][] MOVES = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int cols = input.nextInt(), rows = input.nextInt(), items = 0;
        char[][] house = new char[rows][];
        int[][] itemBit = new int[rows][cols];
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        for (int row = 0; row < rows; row++) {
            house[row] = input.next().toCharArray();
            for (int col = 0; col < cols; col++) {
                if (house[row][col] == 'X') itemBit[row][col] = 1 << items++;
                if (house[row][col] == 'S') queue.add(new int[] {row, col, 0, 0});
            }
        }
        boolean[][][] seen = new boolean[1 << items][rows][cols];
        while (true) {
            int[] state = queue.remove();
            int row = state[0], col = state[1], held = state[2], steps = state[3];
            if (house[row][col] == 'E' && held == (1 << items) - 1) {
                System.out.println(steps);
                return;
            }
            for (int[] move : MOVES) {
                int r = row + move[0], c = col + move[1];
                if (r < 0 || c < 0 || r >= rows || c >= cols || house[r][c] == '#') continue;
                int nowHeld = held | itemBit[r][c];
                if (seen[nowHeld][r][c]) continue;
                seen[nowHeld][r][c] = true;
                queue.add(new int[] {r, c, nowHeld, steps + 1});
            }
        }
    }
}
