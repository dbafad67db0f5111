package org.jmca.itests.pml;

import java.util.ArrayList;
import java.util.List;
import mpi.MPI;

/** The standard's matching rule as two plain lists, searched from the oldest entry. */
final class MatchingModel {
  /** {@code number} is what the message's first element holds. */
  record Sent(int comm, int source, int tag, int number, int length) {}

  /** A receive or a probe, and the message that the rule gives it. */
  static final class Wanted {
    final int comm;
    final int source;
    final int tag;
    Sent matched;

    Wanted(int comm, int source, int tag) {
      this.comm = comm;
      this.source = source;
      this.tag = tag;
    }

    boolean fits(Sent message) {
      return comm == message.comm()
          && (source == MPI.ANY_SOURCE || source == message.source())
          && (tag == MPI.ANY_TAG || tag == message.tag());
    }
  }

  final List<Wanted> posted = new ArrayList<>();
  final List<Sent> unexpected = new ArrayList<>();

  void arrive(Sent message) {
    Wanted oldest = posted.stream().filter(one -> one.fits(message)).findFirst().orElse(null);
    if (oldest == null) {
      unexpected.add(message);
    } else {
      oldest.matched = message;
      posted.remove(oldest);
    }
  }

  void post(Wanted receive) {
    receive.matched = probe(receive);
    if (!unexpected.remove(receive.matched)) {
      posted.add(receive);
    }
  }

  Sent probe(Wanted wanted) {
    return unexpected.stream().filter(wanted::fits).findFirst().orElse(null);
  }
}
