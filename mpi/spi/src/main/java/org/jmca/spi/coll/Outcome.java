package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * How one rank's call stands: sound, failed or abandoned. The first error is the one that counts.
 * It is reused, and guarded by the rank's lock.
 */
public final class Outcome {
  private Collective function = Collective.BARRIER;

  @SuppressWarnings("NullAway.Init") // set by begin
  private Communicator comm;

  private long sound;
  private long signature;
  private @Nullable MpiError error;
  private boolean abandoned;
  private boolean interrupted;
  private boolean firstToKnow;

  Outcome() {}

  /** For a call that runs without a schedule. */
  public Outcome(Collective function, Communicator comm, long signature) {
    begin(function, comm, signature);
  }

  void begin(Collective newFunction, Communicator newComm, long newSignature) {
    function = newFunction;
    comm = newComm;
    sound = newSignature;
    signature = newSignature;
    error = null;
    abandoned = false;
    interrupted = false;
    firstToKnow = false;
  }

  /** What goes with this rank's data now: the call's signature, or the news of its failure. */
  public long signature() {
    return signature;
  }

  public @Nullable MpiError error() {
    return error;
  }

  /** Whether ranks can no longer count on each other's steps. */
  public boolean isAbandoned() {
    return abandoned;
  }

  /** Whether a fault has ended it, which every member learns of by itself. It is then abandoned. */
  public boolean isInterrupted() {
    return interrupted;
  }

  /** Whether it was abandoned for a cause that this rank found, and did not only hear of. */
  public boolean isFirstToKnow() {
    return firstToKnow;
  }

  /** Fails the call. Its steps go on, and carry the news in the place of data. */
  public void fail(MpiError cause) {
    if (error == null) {
      error = cause;
      signature = CallSignature.failed(cause.errorClass(), comm.rank());
    }
    if (cause.errorClass().isFault()) {
      interrupted = true;
      abandon(false);
    }
  }

  /**
   * Whether data that came with a signature belongs to this call. If not, the call has now failed.
   *
   * @param sender a rank of the remote group
   */
  public boolean accepts(int sender, long theirs) {
    boolean agrees = CallSignature.agree(sound, theirs);
    if (!agrees) {
      reject(sound, comm.remote().peer(sender), theirs);
    }
    return agrees;
  }

  void reject(long expected, int peer, long theirs) {
    boolean heard = CallSignature.isFailure(theirs);
    int remote = comm.remote().rankOf(peer);
    int sender = remote >= 0 ? remote : comm.local().rankOf(peer);
    if (error == null) {
      fail(CallSignature.explain(function, comm, expected, sender, theirs));
      signature = heard ? theirs : signature;
    }
    if (!CallSignature.keepsInStep(theirs)) {
      abandon(!heard);
    }
  }

  void abandon(MpiError cause, boolean asFirst) {
    fail(cause);
    abandon(asFirst);
  }

  private void abandon(boolean asFirst) {
    if (!abandoned) {
      abandoned = true;
      firstToKnow = asFirst;
      signature = CallSignature.abandoned(signature);
    }
  }

  public Collective function() {
    return function;
  }

  Communicator comm() {
    return comm;
  }

  /** The signature of the call itself, whatever has become of it. */
  long sound() {
    return sound;
  }
}
