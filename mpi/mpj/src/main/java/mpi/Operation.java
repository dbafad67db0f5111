package mpi;

import java.util.Objects;
import org.jmca.runtime.Rank;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A checked send or receive, which is started once. For a request, MPJ Express reads a send's array
 * at the start and fills a receive's in the wait, so programs use them in between.
 */
abstract sealed class Operation permits Sending, Receiving {
  static final Slice NO_DATA = new Slice(null, 0, 0, MPI.BYTE);

  final Rank host;
  final Communicator comm;

  /** As the program gave it. */
  final int tag;

  private @Nullable Transfer transfer;

  Operation(Rank host, Communicator comm, int tag) {
    this.host = host;
    this.comm = comm;
    this.tag = tag;
  }

  /** Starts it so that the program may use its array at once. */
  abstract void startApart();

  /** Ends it, once its transfer has completed. */
  abstract Status finish();

  abstract void cancel();

  final boolean receives() {
    return this instanceof Receiving;
  }

  final Messages messages() {
    return host.messages();
  }

  final Transfer transfer() {
    return Objects.requireNonNull(transfer);
  }

  final void follow(Transfer started) {
    transfer = started;
  }

  final Status await() {
    messages().await(transfer());
    FreedReceives.deliver();
    return finish();
  }

  final void startForRequest() {
    startApart();
    host.observers().began(transfer());
  }

  final Status finishRequest() {
    host.observers().ended(transfer(), true);
    return finish();
  }

  /** Lets it go on with nobody to wait for it. */
  void free() {
    host.observers().ended(transfer(), false);
  }
}
