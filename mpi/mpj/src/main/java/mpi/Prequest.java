package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that can be started again and again. Each start sends the buffer as it is then. */
public final class Prequest extends Request {
  // Its arguments are checked at each start: programs make requests for absent neighbours too.
  private final Supplier<Operation> operation;

  Prequest(Supplier<Operation> operation) {
    super(true);
    this.operation = operation;
  }

  /** Starts it. A receive must be inactive; an earlier send goes on by itself. */
  public void Start() throws MPIException {
    begin(operation.get());
  }

  /** Starts each in turn, and passes over null elements. */
  public static void Startall(@Nullable Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      if (request != null) {
        request.Start();
      }
    }
  }
}
