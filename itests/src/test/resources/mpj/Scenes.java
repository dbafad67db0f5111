import java.util.Arrays;
import mpi.*;

/** Short programs, of which the last argument picks one. */
public class Scenes {
  /** Uses the API only through another class. */
  public static class Indirect {
    public static void main(String[] args) throws Exception {
      Scenes.main(args);
    }
  }

  public static void main(String[] args) throws Exception {
    String[] own = MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    boolean last = world.Rank() == world.Size() - 1;
    switch (last ? args[args.length - 1] : "") {
      case "throw" -> throw new IllegalStateException("the last rank's mistake");
      case "abort" -> world.Abort(42);
      case "kill" -> new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
      case "show" ->
          System.out.println(
              Arrays.toString(args)
                  + Arrays.toString(own)
                  + System.getProperty("colour")
                  + " in "
                  + new java.io.File("").getAbsoluteFile().getName());
      default -> {}
    }
    if (args[args.length - 1].equals("huge")) {
      long[] data = new long[(1 << 28) + 1];
      if (last) {
        Check.equal(world.Recv(data, 0, data.length, MPI.LONG, 0, 0).count, data.length);
        Check.equal(data[1 << 28], 7L);
      } else {
        data[1 << 28] = 7;
        world.Send(data, 0, data.length, MPI.LONG, 1, 0);
      }
    }
    world.Barrier();
    MPI.Finalize();
  }
}
