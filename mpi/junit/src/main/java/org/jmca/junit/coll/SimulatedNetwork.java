package org.jmca.junit.coll;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jmca.junit.kit.PartOf;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Matches the messages of a simulated job, as unkindly as the standard allows: most sends wait for
 * their receive, and only then is their buffer read. It is guarded by the job's lock.
 */
final class SimulatedNetwork {
  private static final int LONGEST_EAGER = 256;

  private record Address(long comm, int destinationPeer, int tag) {}

  private record Sent(SendRequest request, Progress sender) {}

  private final Map<Address, List<Sent>> sends = new HashMap<>();
  private final Map<Address, List<ReceiveRequest>> receives = new HashMap<>();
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

    Channel bind(Communicator comm, int dest) {
      class Sending {
        @SuppressWarnings("UnusedMethod") // called as the channel's
        boolean send(int tag, long signature, Object base, long offset, long bytes, TypeMap type) {
          return trySend(comm, dest, tag, signature, base, offset, bytes, type);
        }
      }
      return PartOf.as(Channel.class, new Sending());
    }

    private boolean trySend(
        Communicator comm,
        int dest,
        int tag,
        long signature,
        Object base,
        long offset,
        long bytes,
        TypeMap type) {
      if (bytes > LONGEST_EAGER || coin.nextInt(3) > 0) {
        return false;
      }
      byte[] copy = new byte[(int) bytes];
      TypeMap.copy(base, offset, type, copy, 0, TypeMap.BYTE, bytes);
      SendRequest request = new SendRequest();
      request.prepare(comm, dest, tag, copy, 0, bytes, TypeMap.BYTE, SendRequest.Mode.STANDARD);
      request.sign(signature);
      send(request);
      return true;
    }

    void send(SendRequest request) {
      Communicator comm = request.comm();
      Address address = new Address(comm.id(), comm.remote().peer(request.rank()), request.tag());
      Sent sent = new Sent(request, progressOf.apply(peer));
      ReceiveRequest receive = take(receives, address, posted -> fits(request, posted));
      if (receive == null) {
        sends.computeIfAbsent(address, _ -> new ArrayList<>()).add(sent);
      } else {
        deliver(sent, receive, address);
      }
    }

    void receive(ReceiveRequest request) {
      Address address = new Address(request.comm().id(), peer, request.tag());
      Sent sent = take(sends, address, waiting -> fits(waiting.request(), request));
      if (sent == null) {
        receives.computeIfAbsent(address, _ -> new ArrayList<>()).add(request);
      } else {
        deliver(sent, request, address);
      }
    }

    @Nullable Envelope probe(Communicator comm, int source, int tag) {
      return sends.getOrDefault(new Address(comm.id(), peer, tag), List.of()).stream()
          .map(Sent::request)
          .filter(send -> send.comm().rank() == source)
          .map(send -> new Envelope(comm.id(), source, tag, send.bytes(), send.signature()))
          .findFirst()
          .orElse(null);
    }

    void cancel(Transfer request) {
      Communicator comm = request.comm();
      boolean isSend = request instanceof SendRequest;
      Address address =
          new Address(comm.id(), isSend ? comm.remote().peer(request.rank()) : peer, request.tag());
      if (take(sends, address, sent -> sent.request() == request) != null
          || take(receives, address, posted -> posted == request) != null) {
        request.completeCancelled();
      }
    }
  }

  /** The sends and receives that have not met, apart from what abandoned calls have left. */
  List<String> unmatched() {
    List<Transfer> all =
        Stream.<Transfer>concat(
                sends.values().stream().flatMap(List::stream).map(Sent::request),
                receives.values().stream().flatMap(List::stream))
            .toList();
    Set<Integer> abandoned =
        all.stream().filter(Withdrawal::isRemnant).map(Transfer::tag).collect(Collectors.toSet());
    return all.stream()
        .filter(transfer -> !abandoned.contains(transfer.tag()))
        .map(transfer -> "rank " + transfer.comm().rank() + " has " + transfer)
        .toList();
  }

  private static boolean fits(SendRequest send, ReceiveRequest receive) {
    return receive.rank() == send.comm().rank() || receive.rank() == Communicator.ANY_SOURCE;
  }

  private void deliver(Sent sent, ReceiveRequest to, Address address) {
    SendRequest from = sent.request();
    to.match(from.comm().rank(), from.tag(), from.bytes(), from.signature());
    if (to.end() > 0) {
      TypeMap.copy(
          from.base(), from.offset(), from.type(), to.base(), to.offset(), to.type(), to.end());
    }
    from.complete();
    to.complete();
    sent.sender().wake();
    progressOf.apply(address.destinationPeer()).wake();
  }

  /** Removes the oldest that is wanted. */
  private static <T> @Nullable T take(
      Map<Address, List<T>> queues, Address address, Predicate<T> wanted) {
    List<T> queue = queues.getOrDefault(address, List.of());
    for (int i = 0; i < queue.size(); i++) {
      if (wanted.test(queue.get(i))) {
        T taken = queue.remove(i);
        if (queue.isEmpty()) {
          queues.remove(address);
        }
        return taken;
      }
    }
    return null;
  }
}
