// Labels the rooms by flooding, then tries every pair of neighbouring cells in different rooms.

import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int cols = input.nextInt(), cells = cols * input.nextInt();
        int[] walls = new int[cells];
        for (int cell = 0; cell < cells; cell++) walls[cell] = input.nextInt();

        int[] steps = {-1, -cols, 1, cols};
        int[] roomOf = new int[cells], sizes = new int[cells + 1], queue = new int[cells];
        int rooms = 0, largest = 0, joined = 0;
        for (int origin = 0; origin < cells; origin++) {
            if (roomOf[origin] != 0) continue;
            roomOf[origin] = ++rooms;
            queue[sizes[rooms]++] = origin;
            for (int head = 0; head < sizes[rooms]; head++) {
                for (int side = 0; side < 4; side++) {
                    int next = queue[head] + steps[side];
                    if ((walls[queue[head]] >> side & 1) != 0 || roomOf[next] != 0) continue;
                    roomOf[next] = rooms;
                    queue[sizes[rooms]++] = next;
                }
            }
            largest = Math.max(largest, sizes[rooms]);
        }
        for (int cell = 0; cell < cells; cell++) {
            for (int other : new int[] {cell % cols > 0 ? cell - 1 : -1, cell - cols}) {
                if (other < 0 || roomOf[other] == roomOf[cell]) continue;
                joined = Math.max(joined, sizes[roomOf[cell]] + sizes[roomOf[other]]);
            }
        }
        System.out.println(rooms + "\n" + largest + "\n" + joined);
    }
}
