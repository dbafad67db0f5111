import java.util.Arrays;
import java.util.Objects;
import mpi.MPIException;

/** Assertions for programs that have only an MPI on their class path. */
final class Check {
  private Check() {}

  static void equal(Object got, Object expected) {
    if (!Objects.deepEquals(got, expected)) {
      throw new AssertionError(
          "got, expected: " + Arrays.deepToString(new Object[] {got, expected}));
    }
  }

  static void refused(String told, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      if (!e.getMessage().contains(told)) {
        throw new AssertionError("expected to be told: " + told, e);
      }
      return;
    }
    throw new AssertionError("expected a refusal: " + told);
  }

  static int[] ints(int... values) {
    return values;
  }
}
