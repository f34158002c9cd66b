// One search from the robot and from each dirty cell, then memoised recursion over subsets.

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

class Main {
    static final int FAR = 1_000_000;

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        for (int cols = input.nextInt(); cols != 0; cols = input.nextInt()) {
            int rows = input.nextInt(), stride = cols + 1;
            // A border of furniture saves checking coordinates.
            char[] room = new char[(rows + 2) * stride];
            Arrays.fill(room, 'x');
            for (int row = 1; row <= rows; row++) {
                input.next().getChars(0, cols, room, row * stride);
            }
            List<Integer> stops = new ArrayList<>();
            for (int cell = 0; cell < room.length; cell++) {
                if (room[cell] == 'o') stops.add(0, cell);
                if (room[cell] == '*') stops.add(cell);
            }
            int count = stops.size();
            int[][] legs = new int[count][count];
            for (int from = 0; from < count; from++) {
                int[] moves = distances(room, stride, stops.get(from));
                for (int to = 0; to < count; to++) legs[from][to] = moves[stops.get(to)];
            }
            int answer = finish(legs, 0, 1, new int[count][1 << count]);
            System.out.println(answer == FAR ? -1 : answer);
        }
    }

    static int[] distances(char[] room, int stride, int origin) {
        int[] moves = new int[room.length];
        Arrays.fill(moves, FAR);
        moves[origin] = 0;
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(origin);
        while (!queue.isEmpty()) {
            int cell = queue.remove();
            for (int next : new int[] {cell - stride, cell - 1, cell + 1, cell + stride}) {
                if (room[next] == 'x' || moves[next] != FAR) continue;
                moves[next] = moves[cell] + 1;
                queue.add(next);
            }
        }
        return moves;
    }

    static int finish(int[][] legs, int last, int visited, int[][] known) {
        if (visited + 1 == 1 << legs.length) return 0;
        if (known[last][visited] != 0) return known[last][visited];
        int best = FAR;
        for (int next = 0; next < legs.length; next++) {
            if ((visited >> next & 1) != 0) continue;
            int rest = finish(legs, next, visited | 1 << next, known);
            best = Math.min(best, legs[last][next] + rest);
        }
        known[last][visited] = best;
        return best;
    }
}
