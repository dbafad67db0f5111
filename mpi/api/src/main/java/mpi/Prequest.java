package mpi;

import java.util.Objects;
import java.util.function.Supplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A persistent request: an operation with fixed arguments, which is started and completed any
 * number of times and then freed. Each start uses what its buffer holds then.
 */
public final class Prequest extends Request {
  private final Runnable release;
  private @Nullable Supplier<org.jmca.spi.Request> starter;

  Prequest(CommHandle comm, Supplier<org.jmca.spi.Request> starter) {
    this(comm, starter, () -> {});
  }

  Prequest(CommHandle comm, Supplier<org.jmca.spi.Request> starter, Runnable release) {
    super(comm, null);
    this.starter = starter;
    this.release = release;
    comm.session.made(this, "a persistent request");
  }

  /**
   * Begins the operation.
   *
   * @throws MPIException {@code ERR_REQUEST} if it has been freed, or is still active
   */
  public void start() throws MPIException {
    Supplier<org.jmca.spi.Request> ready = requireStartable();
    try {
      activate(ready.get());
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Starts the requests in order, or none if one of them is freed or active. */
  public static void startAll(Prequest[] requests) throws MPIException {
    MPI.check();
    for (int i = 0; i < requests.length; i++) {
      RequestArray.requireElement(requests, i).requireStartable();
    }
    for (Prequest request : requests) {
      request.start();
    }
  }

  @Override
  public void free() throws MPIException {
    super.free();
    if (starter != null) {
      starter = null;
      Objects.requireNonNull(comm).session.freed(this);
      release.run();
    }
  }

  @Override
  public boolean isNull() {
    return starter == null;
  }

  private Supplier<org.jmca.spi.Request> requireStartable() throws MPIException {
    check();
    if (starter == null || active() != null) {
      String state = starter == null ? "has been freed" : "is active; wait for it first";
      throw fail(new MpiError(ErrorClass.REQUEST, "the persistent request " + state));
    }
    return starter;
  }
}
