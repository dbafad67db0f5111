package mpi;

/** A request that can be started again and again. Each start sends the buffer as it is then. */
public final class Prequest extends Request {
  Prequest(Operation operation) {
    super(operation);
  }

  /** Starts it. It must be inactive. */
  public void Start() throws MPIException {
    begin();
  }

  /** Starts each in turn. */
  public static void Startall(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.Start();
    }
  }
}
