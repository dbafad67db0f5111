package org.jmca.junit.coll;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;

/**
 * Matches the messages of a simulated job, as unkindly as the standard allows: most sends wait for
 * their receive, and only then is their buffer read. It is guarded by the job's lock.
 */
final class SimulatedNetwork {
  private static final int LONGEST_EAGER = 256;

  private record Address(long comm, int source, int destinationPeer, int tag) {}

  private record Sent(SendRequest request, Progress sender) {}

  private final Map<Address, Queue<Sent>> sends = new HashMap<>();
  private final Map<Address, Queue<ReceiveRequest>> receives = new HashMap<>();
  private final IntFunction<Progress> progressOf;

  SimulatedNetwork(IntFunction<Progress> progressOf) {
    this.progressOf = progressOf;
  }

  /** What collectives use of a pml. */
  final class Port {
    private final int peer;
    private final Random coin;

    Port(int peer, long seed) {
      this.peer = peer;
      this.coin = new Random(seed + peer);
    }

    boolean trySend(
        Communicator comm, int dest, int tag, Object base, long offset, long bytes, TypeMap type) {
      if (bytes > LONGEST_EAGER || coin.nextInt(3) > 0) {
        return false;
      }
      byte[] copy = new byte[(int) bytes];
      TypeMap.copy(base, offset, type, copy, 0, TypeMap.BYTE, bytes);
      SendRequest request = new SendRequest();
      request.prepare(comm, dest, tag, copy, 0, bytes, TypeMap.BYTE, SendRequest.Mode.STANDARD);
      send(request);
      return true;
    }

    void send(SendRequest request) {
      Communicator comm = request.comm();
      int to = comm.remote().peer(request.rank());
      Address address = new Address(comm.id(), comm.rank(), to, request.tag());
      Sent sent = new Sent(request, progressOf.apply(peer));
      sends.computeIfAbsent(address, _ -> new ArrayDeque<>()).add(sent);
      match(address);
    }

    void receive(ReceiveRequest request) {
      Address address = new Address(request.comm().id(), request.rank(), peer, request.tag());
      receives.computeIfAbsent(address, _ -> new ArrayDeque<>()).add(request);
      match(address);
    }
  }

  /** The sends and receives that have not met. */
  List<String> unmatched() {
    return Stream.concat(
            sends.values().stream().flatMap(Queue::stream).map(Sent::request),
            receives.values().stream().flatMap(Queue::stream))
        .map(transfer -> "rank " + transfer.comm().rank() + " has " + transfer)
        .toList();
  }

  private void match(Address address) {
    if (!sends.containsKey(address) || !receives.containsKey(address)) {
      return;
    }
    Sent sent = take(sends, address);
    SendRequest from = sent.request();
    ReceiveRequest to = take(receives, address);
    to.match(address.source(), address.tag(), from.bytes());
    if (to.end() > 0) {
      TypeMap.copy(
          from.base(), from.offset(), from.type(), to.base(), to.offset(), to.type(), to.end());
    }
    from.complete();
    to.complete();
    sent.sender().wake();
    progressOf.apply(address.destinationPeer()).wake();
  }

  private static <T> T take(Map<Address, Queue<T>> queues, Address address) {
    Queue<T> queue = Objects.requireNonNull(queues.get(address));
    T first = queue.remove();
    if (queue.isEmpty()) {
      queues.remove(address);
    }
    return first;
  }
}
