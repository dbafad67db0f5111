import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

/**
 * The distributed search, with no rounds. A rank relaxes its nearest vertices, and keeps a mirror
 * of each foreign vertex that its arcs lead to. When a mirror improves, it tells the owner.
 */
final class Relaxation {
  private static final int TAG = 0;

  /** Vertices relaxed between two looks at the network. */
  private static final int BATCH = 256;

  private record Label(long vertex, long distance) {}

  private final Intracomm world;
  private final Graph graph;
  private final int rank;
  private final Termination termination;

  /** The best distance so far, of own vertices and of mirrors. */
  private final Map<Long, Long> best = new HashMap<>();

  private final Queue<Label> work = new PriorityQueue<>(Comparator.comparingLong(Label::distance));
  private final Map<Integer, List<Label>> outboxes = new HashMap<>();
  private final Queue<Request> sends = new ArrayDeque<>();
  private long sent;
  private long received;

  Relaxation(Intracomm world, Graph graph) throws MPIException {
    this.world = world;
    this.graph = graph;
    this.rank = world.getRank();
    this.termination = new Termination(world);
  }

  /** Collective: the distances of this rank's vertices that can be reached. */
  Map<Long, Long> from(long source) throws MPIException {
    if (graph.ownerOf(source) == rank) {
      offer(source, 0);
    }
    do {
      receive();
      relax();
      send();
    } while (!work.isEmpty() || !termination.isReached(sent, received));
    Request.waitAll(sends.toArray(Request[]::new));
    best.keySet().removeIf(vertex -> graph.ownerOf(vertex) != rank);
    return best;
  }

  private void offer(long vertex, long distance) {
    if (distance < best.getOrDefault(vertex, Long.MAX_VALUE)) {
      best.put(vertex, distance);
      int owner = graph.ownerOf(vertex);
      (owner == rank ? work : outboxes.computeIfAbsent(owner, _ -> new ArrayList<>()))
          .add(new Label(vertex, distance));
    }
  }

  private void relax() {
    for (int done = 0; done < BATCH && !work.isEmpty(); done++) {
      Label label = work.remove();
      if (label.distance == best.get(label.vertex)) {
        for (Graph.Arc arc : graph.arcsFrom(label.vertex)) {
          offer(arc.to(), label.distance + arc.weight());
        }
      }
    }
  }

  private void send() throws MPIException {
    for (Map.Entry<Integer, List<Label>> outbox : outboxes.entrySet()) {
      LongBuffer message = MPI.newLongBuffer(2 * outbox.getValue().size());
      outbox.getValue().forEach(label -> message.put(label.vertex).put(label.distance));
      sends.add(world.iSend(message, message.capacity(), MPI.LONG, outbox.getKey(), TAG));
      sent++;
    }
    outboxes.clear();
    while (!sends.isEmpty() && sends.element().test()) {
      sends.remove();
    }
  }

  private void receive() throws MPIException {
    for (Status next = probe(); next != null; next = probe()) {
      long[] message = new long[next.getCount(MPI.LONG)];
      world.recv(message, message.length, MPI.LONG, next.getSource(), TAG);
      received++;
      for (int i = 0; i < message.length; i += 2) {
        offer(message[i], message[i + 1]);
      }
    }
  }

  private Status probe() throws MPIException {
    return world.iProbe(MPI.ANY_SOURCE, TAG);
  }
}
