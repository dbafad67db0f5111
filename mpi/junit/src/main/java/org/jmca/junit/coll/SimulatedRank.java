package org.jmca.junit.coll;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jmca.base.Mca;
import org.jmca.junit.kit.PartOf;
import org.jmca.junit.kit.SimulatedProgress;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.fault.Faults;
import org.jmca.spi.Communicator;
import org.jmca.spi.Doorbell;
import org.jmca.spi.Members;
import org.jmca.spi.Neighbours;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/** One rank of a simulated job: the real coll framework, over a simulated pml. */
final class SimulatedRank implements AutoCloseable {
  final int index;
  final int size;
  final SimulatedProgress progress;
  final Mca mca;
  final CollSelector selector;

  /** What collectives use of a {@link RankView}. */
  record View(SimulatedJob job, int index) {
    Peer self() {
      return peer(index);
    }

    int worldSize() {
      return job.size();
    }

    int localSize() {
      return (int) IntStream.range(0, job.size()).filter(other -> peer(other).sameHost()).count();
    }

    Path jobFolder() {
      return job.folder();
    }

    Progress progress() {
      return job.progress(index);
    }

    Peer peer(int other) {
      String host = job.host(other);
      PeerId id = new PeerId("simulated", other);
      return new Peer(
          other, id, new PeerId(id.job(), index), host.equals(job.host(index)), () -> host);
    }

    Doorbell doorbell(int other) {
      return job.progress(other)::wake;
    }
  }

  SimulatedRank(SimulatedJob job, int index, Mca mca, SimulatedNetwork.Port port) {
    this.index = index;
    this.size = job.size();
    this.progress = job.progress(index);
    this.mca = mca;
    PmlModule pml = PartOf.as(PmlModule.class, port);
    this.selector =
        new CollSelector(
            mca, PartOf.as(RankView.class, new View(job, index)), () -> pml, new Faults());
  }

  /** All ranks, under an id that the test has not used yet. */
  Collectives world(long id, @Nullable Neighbours neighbours) {
    return selector.select(Communicator.intra(id, index, Members.range(0, size), neighbours));
  }

  /** The ranks below {@code border} facing the others. It takes three ids. */
  Collectives across(long id, int border) {
    Members low = Members.range(0, border);
    Members high = Members.range(border, size - border);
    Communicator local =
        index < border
            ? Communicator.intra(id + 1, index, low, null)
            : Communicator.intra(id + 2, index - border, high, null);
    return selector.select(Communicator.inter(id, local, index < border ? high : low));
  }

  /** Waits for a request, and throws its error. */
  void await(Request request) {
    progress.lock();
    try {
      progress.await(request);
    } finally {
      progress.unlock();
    }
    if (request.error() != null) {
      throw request.error();
    }
  }

  long scratchPeak() {
    return selector.components().context().counter("scratch_peak", "").get();
  }

  @Override
  public void close() {
    selector.close();
    mca.close();
  }
}
